// The real window inside the test's process, fed with events. Frames are built as ever but painted only on request,
// which makes thousands of them cheap.
#pragma once

#include "app/ui/screen.h"
#include "tests/window/desktop.h"

#include <map>
#include <set>

namespace gridlens::testing {

class Puppet {
public:
    /// Moves the process into a temporary folder, where it also keeps the user's state.
    Puppet();
    Puppet(const Puppet&) = delete;
    Puppet& operator=(const Puppet&) = delete;
    ~Puppet();

    /// As if `gridlens` were started anew with these arguments, but with the worker's compiled code kept.
    /// Whatever the window has saved is removed.
    void restart(const Words& arguments);
    /// In the working folder. A file that already holds the text is left alone.
    void write(const std::string& name, const std::string& text);

    /// Until nothing runs, or the program has waited for input long enough for Stop to be offered.
    void settle();
    void wait_until(const std::string& what, const std::function<bool()>& condition);
    void frame();
    void paint() { ui_.paint(); }

    /// Those of the last frame, by name, in pixels.
    const std::map<std::string, view::Rect>& controls() const { return controls_; }
    /// Throws if the control is not there once nothing runs.
    view::Point centre_of(const std::string& name);
    bool shows(const std::string& text) const { return contains(ui_.description(), text); }
    const view::Ui& ui() const { return ui_; }
    const view::Session& session() const { return session_; }

    void move(view::Point to);
    /// These two return the name of the control that took the press.
    std::string press();
    std::string click(view::Point at);
    void release();
    void turn_wheel(view::Point by);
    void key(view::Keystroke stroke);
    /// Types it all within one frame's time, and presses Enter.
    void enter(const std::string& text);
    void drop(const std::string& path);
    void resize(int width, int height);
    /// Throws if Escape does not close them.
    void close_popups();

private:
    using Event = view::Window::Event;
    void send(Event event);
    bool may_type(const view::Keystroke& stroke) const;

    Desktop desktop_;
    std::filesystem::path first_folder_ = std::filesystem::current_path(), folder_;
    view::Window window_;
    view::Ui ui_{window_};
    view::Session session_{[] {}};
    std::optional<view::Screen> screen_;
    std::map<std::string, view::Rect> controls_;
    std::set<std::filesystem::path> written_;
    int climbs_left_ = 0;
};

} // namespace gridlens::testing
