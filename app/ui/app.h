// The whole window: it lays the panels out, and draws a frame only when something has changed.
#pragma once

#include "app/ui/panels.h"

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

    Workspace& workspace() { return work_; }
    const StageMap& stage_map() const { return stage_.map(); }

private:
    Appearance appearance() const;
    float drawer_height(float room) const;
    void draw_desk();
    void draw_presentation();
    void write_description();

    Window window_;
    Ui ui_{window_};
    Session session_{Window::wake};
    Workspace work_{ui_, session_};

    SourcePanel source_;
    LaunchPanel launch_;
    StagePanel stage_;
    Drawer drawer_;
    DetailsPanel details_;
    FileDialog files_;

    float left_width_ = 0, drawer_height_ = 0; ///< 0 until the user drags their edges.
    double drawn_at_ = now();
    std::uint64_t frames_ = 0;
    int settling_ = 2; ///< Frames still to draw after the last change.
    std::string description_file_;
};

} // namespace gridlens::view
