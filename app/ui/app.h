// The whole window: it draws a frame only when something has changed.
#pragma once

#include "app/ui/screen.h"

namespace gridlens::view {

class App {
public:
    /// Throws std::runtime_error if there is no window to be had. A file that cannot be opened is said so in the
    /// window.
    explicit App(const command::Options& options);

    /// Until the window is closed.
    void run();
    /// Draws one frame, without showing it.
    void draw_frame();

    Screen& screen() { return screen_; }

private:
    void write_description();

    Window window_;
    Ui ui_{window_};
    Session session_{Window::wake};
    Screen screen_{ui_, session_};

    std::uint64_t frames_ = 0;
    int settling_ = 2; ///< Frames still to draw after the last change.
    std::string description_file_;
};

} // namespace gridlens::view
