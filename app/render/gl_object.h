// Owns one OpenGL name. Its context must be current when it is made and when it ends.
#pragma once

#include <glad/gl.h>

namespace gridlens {

class GlObject {
public:
    GlObject(void (*generate)(GLsizei, GLuint*), void (*remove)(GLsizei, const GLuint*)) : remove_(remove) {
        generate(1, &name_);
    }
    GlObject(const GlObject&) = delete;
    GlObject& operator=(const GlObject&) = delete;
    ~GlObject() { remove_(1, &name_); }

    GLuint name() const { return name_; }

private:
    GLuint name_ = 0;
    void (*remove_)(GLsizei, const GLuint*);
};

/// Linked from two files in the shaders folder. Throws std::runtime_error.
class GlProgram {
public:
    GlProgram(const char* vertex_file, const char* fragment_file);

    /// For a target of this many pixels.
    void use(int width, int height) const;
    GLuint name() const { return program_.name(); }

private:
    GlObject program_;
};

} // namespace gridlens
