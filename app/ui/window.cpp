#include "app/ui/window.h"

#include "app/render/gl_object.h"
#include "sim/text/utf8.h"
#include "sim/text/words.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <cstring>
#include <map>

namespace gridlens::view {
namespace {

std::string last_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description == nullptr ? tr("no reason was given") : description;
}

std::optional<Keystroke> keystroke_of(int key, int scancode, int modifiers) {
    static const std::map<int, Key> named{{GLFW_KEY_ESCAPE, Key::Escape},
                                          {GLFW_KEY_ENTER, Key::Enter},
                                          {GLFW_KEY_KP_ENTER, Key::Enter},
                                          {GLFW_KEY_TAB, Key::Tab},
                                          {GLFW_KEY_BACKSPACE, Key::Backspace},
                                          {GLFW_KEY_DELETE, Key::Delete},
                                          {GLFW_KEY_LEFT, Key::Left},
                                          {GLFW_KEY_RIGHT, Key::Right},
                                          {GLFW_KEY_UP, Key::Up},
                                          {GLFW_KEY_DOWN, Key::Down},
                                          {GLFW_KEY_PAGE_UP, Key::PageUp},
                                          {GLFW_KEY_PAGE_DOWN, Key::PageDown},
                                          {GLFW_KEY_HOME, Key::Home},
                                          {GLFW_KEY_END, Key::End},
                                          {GLFW_KEY_F1, Key::F1},
                                          {GLFW_KEY_F5, Key::F5},
                                          {GLFW_KEY_F11, Key::F11}};
    const bool control = (modifiers & GLFW_MOD_CONTROL) != 0, shift = (modifiers & GLFW_MOD_SHIFT) != 0;
    if (const auto found = named.find(key); found != named.end()) return Keystroke{found->second, 0, control, shift};
    if (!control || (modifiers & GLFW_MOD_ALT) != 0) return {};
    // GLFW names keys by their place on a US keyboard; Ctrl+Z must be the key that is marked Z.
    const char* name = glfwGetKeyName(key, scancode);
    if (name != nullptr && std::strlen(name) == 1)
        return Keystroke{Key::Character, static_cast<char32_t>(*name), true, shift};
    // Where the mark is not ASCII, the place decides: a printable key's number is its US character.
    if (key < GLFW_KEY_SPACE || key > GLFW_KEY_Z) return {};
    return Keystroke{Key::Character, static_cast<char32_t>(key < GLFW_KEY_A ? key : key - GLFW_KEY_A + 'a'), true,
                     shift};
}

/// The one that holds the window's centre. May be null.
GLFWmonitor* monitor_at(int x, int y) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (int number = 0; number < count; ++number) {
        int left = 0, top = 0;
        glfwGetMonitorPos(monitors[number], &left, &top);
        const GLFWvidmode* mode = glfwGetVideoMode(monitors[number]);
        if (mode != nullptr && x >= left && x < left + mode->width && y >= top && y < top + mode->height)
            return monitors[number];
    }
    return glfwGetPrimaryMonitor();
}

constexpr int usual_width = 1600, usual_height = 900;

bool has_wayland() {
    return std::getenv("WAYLAND_DISPLAY") != nullptr;
}

/// Before the monitor's scale, which X11 applies to the window and Wayland to its framebuffer.
std::pair<int, int> usual_size() {
    GLFWmonitor* monitor = glfwGetPrimaryMonitor();
    int width = 0, height = 0;
    float scale = 1;
    if (monitor != nullptr) glfwGetMonitorWorkarea(monitor, nullptr, nullptr, &width, &height);
    if (monitor != nullptr) glfwGetMonitorContentScale(monitor, &scale, nullptr);
    if (width <= 0 || height <= 0 || scale <= 0) return {1280, 720};
    // Wayland's work area is the whole screen, panels and all, and a frame wider than that cannot go full screen.
    const int bars = has_wayland() ? 72 : 0;
    return {std::min(static_cast<int>(static_cast<float>(width) / scale) - bars, usual_width),
            std::min(static_cast<int>(static_cast<float>(height) / scale) - bars, usual_height)};
}

} // namespace

Window::Window(int width, int height, bool visible) {
#ifdef GLFW_PLATFORM
    // From 3.4 on it tries Wayland first, whose library complains where there is none.
    if (!has_wayland()) glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (glfwInit() == GLFW_FALSE) {
        throw std::runtime_error(
            tr("No window can be opened ({}). Over SSH, connect with ssh -X; on WSL2, run wsl --update. "
               "'gridlens run FILE.cu --png FILE.png' needs no display.",
               last_error()));
    }
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, width == 0 ? GLFW_TRUE : GLFW_FALSE);
    if (width == 0) {
        std::tie(width, height) = usual_size();
        // Only the desktop knows its title bar's height. But GLFW 3.3 breaks Wayland's rules for a maximised window.
        glfwWindowHint(GLFW_MAXIMIZED, visible && height < usual_height && !has_wayland() ? GLFW_TRUE : GLFW_FALSE);
    }
    if (height == 0) height = width * 9 / 16;
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_VISIBLE, visible ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE); // A projector keeps showing while the teacher uses another screen.
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "gridlens");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "gridlens");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "gridlens");
#endif
    window_ = glfwCreateWindow(width, height, "gridlens", nullptr, nullptr);
    if (window_ != nullptr) glfwMakeContextCurrent(window_);
    if (window_ == nullptr || !load_gl(glfwGetProcAddress)) {
        const std::string cause = last_error();
        glfwTerminate();
        throw std::runtime_error(
            tr("The window needs OpenGL 3.3, which this display lacks ({}). Install Mesa (on Debian or "
               "Ubuntu: sudo apt install libgl1-mesa-dri) and set LIBGL_ALWAYS_SOFTWARE=1, or use "
               "'gridlens run FILE.cu --svg FILE.svg'.",
               cause));
    }
    glfwSwapInterval(1);
    glfwSetWindowSizeLimits(window_, std::min(width, 960), std::min(height, 540), GLFW_DONT_CARE, GLFW_DONT_CARE);
    listen();
}

Window::~Window() {
    glfwTerminate();
}

void Window::push(GLFWwindow* window, Event event) {
    static_cast<Window*>(glfwGetWindowUserPointer(window))->post(std::move(event));
}

void Window::listen() {
    using Kind = Event::Kind;
    glfwSetWindowUserPointer(window_, this);
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { push(window, {}); });
    glfwSetFramebufferSizeCallback(window_, [](GLFWwindow* window, int, int) { push(window, {}); });
    glfwSetWindowContentScaleCallback(window_, [](GLFWwindow* window, float, float) { push(window, {}); });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        // The cursor is in screen coordinates, which on Wayland are not pixels.
        int pixels = 0, units = 0;
        glfwGetFramebufferSize(window, &pixels, nullptr);
        glfwGetWindowSize(window, &units, nullptr);
        const double ratio = units > 0 ? static_cast<double>(pixels) / units : 1;
        push(window, {Kind::Move, {static_cast<float>(x * ratio), static_cast<float>(y * ratio)}});
    });
    glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int entered) {
        if (entered == GLFW_FALSE && glfwGetMouseButton(window, GLFW_MOUSE_BUTTON_LEFT) == GLFW_RELEASE) {
            push(window, {Kind::Move, Input{}.mouse});
        }
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int modifiers) {
        if (button != GLFW_MOUSE_BUTTON_LEFT) return;
        push(window, {Kind::Button, {}, action == GLFW_PRESS, {.shift = (modifiers & GLFW_MOD_SHIFT) != 0}});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
        push(window, {Kind::Wheel, {static_cast<float>(x), static_cast<float>(y)}});
    });
    glfwSetKeyCallback(window_, [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        if (action == GLFW_RELEASE) return;
        if (const auto stroke = keystroke_of(key, scancode, modifiers))
            push(window, {.kind = Kind::Key, .key = *stroke});
    });
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        push(window, {.kind = Kind::Key, .key = {Key::Character, character}});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        push(window, {.kind = Kind::Drop, .paths = {paths, paths + count}});
    });
}

Input Window::take_input(bool is_typing) {
    using Kind = Event::Kind;
    Input input = held_;
    for (bool is_full = false; !is_full && !events_.empty(); events_.pop_front()) {
        const Event& event = events_.front();
        const bool has_acted = !input.keys.empty() || input.wheel.x != 0 || input.wheel.y != 0;
        if (has_acted && (event.kind == Kind::Button || event.kind == Kind::Move)) break;
        const bool is_text = is_typing && event.key.key == Key::Character && !event.key.control;
        // A key that moves the caret needs the text laid out with what was typed before it.
        if (!input.keys.empty() && !is_text) break;
        // The last move of a drag gets a frame before the release.
        if (event.kind == Kind::Button && held_.is_down &&
            (input.mouse.x != held_.mouse.x || input.mouse.y != held_.mouse.y))
            break;
        if (event.kind == Kind::Move) input.mouse = event.at;
        if (event.kind == Kind::Wheel) input.wheel = {input.wheel.x + event.at.x, input.wheel.y + event.at.y};
        if (event.kind == Kind::Drop) input.dropped = event.paths;
        if (event.kind == Kind::Button)
            std::tie(input.is_down, input.shift) = std::pair(event.is_down, event.key.shift);
        if (event.kind == Kind::Key) input.keys.push_back(event.key);
        is_full = event.kind == Kind::Button || (event.kind == Kind::Key && !is_text);
    }
    held_ = {input.mouse, input.is_down};
    return input;
}

void Window::wait(double seconds) {
    if (seconds > 0 && events_.empty()) return glfwWaitEventsTimeout(seconds);
    glfwPollEvents();
}

void Window::wake() {
    glfwPostEmptyEvent();
}

RenderTarget Window::target() const {
    RenderTarget target;
    glfwGetFramebufferSize(window_, &target.width, &target.height);
    glfwGetWindowContentScale(window_, &target.scale, nullptr);
    return {std::max(target.width, 1), std::max(target.height, 1), std::max(target.scale, 1.0F)};
}

void Window::show_frame() const {
    glfwSwapBuffers(window_);
}

void Window::finish_drawing() const {
    glFinish();
}

bool Window::should_close() const {
    return glfwWindowShouldClose(window_) == GLFW_TRUE;
}

void Window::close() {
    glfwSetWindowShouldClose(window_, GLFW_TRUE);
}

void Window::set_title(const std::string& title) {
    if (title != title_) glfwSetWindowTitle(window_, mend_utf8(title_ = title).c_str());
}

void Window::set_full_screen(bool full) {
    if (full == (glfwGetWindowMonitor(window_) != nullptr)) return;
    auto& [x, y, width, height] = windowed_;
    if (full) {
        glfwGetWindowPos(window_, &x, &y);
        glfwGetWindowSize(window_, &width, &height);
        GLFWmonitor* monitor = monitor_at(x + width / 2, y + height / 2);
        const GLFWvidmode* mode = monitor == nullptr ? nullptr : glfwGetVideoMode(monitor);
        if (mode != nullptr) glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
    } else {
        glfwSetWindowMonitor(window_, nullptr, x, y, width, height, GLFW_DONT_CARE);
    }
    glfwSwapInterval(1);
}

void Window::resize(int width, int height) {
    set_full_screen(false);
    glfwSetWindowSize(window_, width, height);
}

std::string Window::clipboard() const {
    const char* text = glfwGetClipboardString(window_);
    return text == nullptr ? "" : text;
}

void Window::set_clipboard(const std::string& text) const {
    glfwSetClipboardString(window_, text.c_str());
}

std::string Window::gl_description() const {
    const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
    return fmt::format("OpenGL {} on {}", text(GL_VERSION), text(GL_RENDERER));
}

} // namespace gridlens::view
