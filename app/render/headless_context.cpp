#include "app/render/headless_context.h"

#include "app/render/gl_object.h"
#include "sim/text/words.h"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <dlfcn.h>

#include <array>
#include <stdexcept>

#define EGL(function) reinterpret_cast<decltype(&(function))>(dlsym(library(), #function))

namespace gridlens::view {
namespace {

/// Never unloaded: drivers keep threads that run their code.
void* library() {
    static void* const handle = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    return handle;
}

template <typename Function>
Function extension(const char* name) {
    return reinterpret_cast<Function>(EGL(eglGetProcAddress)(name));
}

} // namespace

HeadlessContext::HeadlessContext() {
    if (library() != nullptr) {
        if (open(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY)) return;
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        if (const auto query = extension<PFNEGLQUERYDEVICESEXTPROC>("eglQueryDevicesEXT")) {
            query(devices.size(), devices.data(), &count);
        }
        for (EGLint device = 0; device < count; ++device) {
            if (open(EGL_PLATFORM_DEVICE_EXT, devices[device])) return;
        }
    }
    throw std::runtime_error(
        tr("PNG and GIF pictures need OpenGL 3.3 through EGL, and none was found. Install it (on Debian "
           "or Ubuntu: sudo apt install libegl1 libgl1-mesa-dri), or ask for SVG, which needs nothing."));
}

bool HeadlessContext::open(unsigned platform, void* device) {
    const auto display_of = extension<PFNEGLGETPLATFORMDISPLAYEXTPROC>("eglGetPlatformDisplayEXT");
    display_ = display_of == nullptr ? EGL_NO_DISPLAY : display_of(platform, device, nullptr);
    if (display_ == EGL_NO_DISPLAY || EGL(eglInitialize)(display_, nullptr, nullptr) == EGL_FALSE) return false;
    constexpr std::array<EGLint, 7> wanted{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    EGL(eglBindAPI)(EGL_OPENGL_API);
    context_ = EGL(eglCreateContext)(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted.data());
    if (context_ != EGL_NO_CONTEXT &&
        EGL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_TRUE &&
        load_gl(EGL(eglGetProcAddress))) {
        return true;
    }
    EGL(eglTerminate)(display_);
    return false;
}

HeadlessContext::~HeadlessContext() {
    EGL(eglMakeCurrent)(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    EGL(eglDestroyContext)(display_, context_);
    EGL(eglTerminate)(display_);
}

} // namespace gridlens::view
