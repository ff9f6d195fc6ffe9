#include "app/render/gl_object.h"

#include "sim/os/resources.h"
#include "sim/text/words.h"

#include <array>
#include <fstream>

namespace gridlens::view {
namespace {

void attach(GLuint program, GLenum stage, const char* file) {
    const std::filesystem::path path = resource_folder() / "shaders" / file;
    std::string source;
    if (!std::getline(std::ifstream(path), source, '\0')) {
        throw std::runtime_error(tr("Cannot read {}. Build or install gridlens again.", path.string()));
    }
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    std::array<char, 1024> log{};
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glAttachShader(program, shader);
    glDeleteShader(shader); // It lives on while it is attached.
    if (compiled == GL_FALSE)
        throw std::runtime_error(tr("The graphics driver refused {}: {}", path.string(), log.data()));
}

} // namespace

bool load_gl(GlFunction (*find)(const char* name)) {
#if __has_include(<glad/gl.h>)
    return gladLoadGL(find) != 0 && GLAD_GL_VERSION_3_3 != 0;
#else
    static GlFunction (*finder)(const char*) = nullptr;
    finder = find;
    return gladLoadGLLoader([](const char* name) { return reinterpret_cast<void*>(finder(name)); }) != 0 &&
           GLAD_GL_VERSION_3_3 != 0;
#endif
}

GlProgram::GlProgram(const char* vertex_file, const char* fragment_file)
    : program_([](GLsizei, GLuint* name) { *name = glCreateProgram(); },
               [](GLsizei, const GLuint* name) { glDeleteProgram(*name); }) {
    attach(name(), GL_VERTEX_SHADER, vertex_file);
    attach(name(), GL_FRAGMENT_SHADER, fragment_file);
    glLinkProgram(name());
    GLint linked = GL_FALSE;
    glGetProgramiv(name(), GL_LINK_STATUS, &linked);
    if (linked == GL_FALSE) {
        throw std::runtime_error(
            tr("The graphics driver cannot link {}. Set LIBGL_ALWAYS_SOFTWARE=1 to draw without it.", fragment_file));
    }
}

void GlProgram::use(int width, int height) const {
    glUseProgram(name());
    glUniform2f(glGetUniformLocation(name(), "target_size"), static_cast<float>(width), static_cast<float>(height));
}

} // namespace gridlens::view
