// The desktop window, its OpenGL context and its input. Nothing else calls GLFW.
#pragma once

#include "app/render/renderer.h"

#include <deque>

struct GLFWwindow;

namespace gridlens::view {

enum class Key : std::uint8_t {
    Character,
    Escape,
    Enter,
    Tab,
    Backspace,
    Delete,
    Left,
    Right,
    Up,
    Down,
    PageUp,
    PageDown,
    Home,
    End,
    F1,
    F5,
    F11
};

struct Keystroke {
    Key key = Key::Character;
    char32_t character = 0; ///< What was typed; with Ctrl, the key's own lower-case letter.
    bool control = false, shift = false;
};

/// One frame's share of the input. The mouse is in pixels.
struct Input {
    Point mouse{-1e5F, -1e5F};
    bool is_down = false, shift = false;
    Point wheel;
    std::vector<Keystroke> keys;
    std::vector<std::string> dropped;
};

class Window {
public:
    struct Event {
        enum class Kind : std::uint8_t { Redraw, Move, Button, Wheel, Key, Drop };
        Kind kind = Kind::Redraw;
        Point at;
        bool is_down = false;
        Keystroke key;
        std::vector<std::string> paths;
    };

    /// A size of 0 suits the screen. Throws std::runtime_error with the cause and the next step.
    Window(int width, int height, bool visible = true);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    /// Returns early on input, or on `wake`.
    void wait(double seconds);
    /// From any thread, while a window exists.
    static void wake();
    /// As if it came from the desktop.
    void post(Event event) { events_.push_back(std::move(event)); }
    bool has_events() const { return !events_.empty(); }
    /// Never more than one click, so that none is lost on a slow frame; likewise one key, or typed text.
    Input take_input(bool is_typing);

    /// The scale is the desktop's: 2 on most HiDPI screens.
    RenderTarget target() const;
    void finish_drawing() const;
    void show_frame() const;
    bool should_close() const;
    void close();
    void set_title(const std::string& title);
    void set_full_screen(bool full);
    void resize(int width, int height);
    std::string clipboard() const;
    void set_clipboard(const std::string& text) const;
    std::string gl_description() const;

private:
    static void push(GLFWwindow* window, Event event);
    void listen();

    GLFWwindow* window_ = nullptr;
    std::deque<Event> events_;
    Input held_;
    std::string title_;
    struct {
        int x = 0, y = 0, width = 0, height = 0;
    } windowed_;
};

} // namespace gridlens::view
