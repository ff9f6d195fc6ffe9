// Loads OpenGL, and owns its objects.
#pragma once

#if __has_include(<glad/gl.h>)
#include <glad/gl.h>
#else
#include <glad/glad.h>
#endif

namespace gridlens::view {

using GlFunction = void (*)();

/// For the current context. False if that is older than OpenGL 3.3.
bool load_gl(GlFunction (*find)(const char* name));

/// Its context must be current when it is made and when it ends.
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

} // namespace gridlens::view
