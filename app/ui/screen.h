// Lays the panels out, and between one frame's panels and the next makes the changes that they asked for.
#pragma once

#include "app/ui/panels.h"
#include "app/ui/setup_dialog.h"

namespace gridlens::view {

class Screen {
public:
    Screen(Ui& ui, Session& session) : work_(ui, session), actions_(work_, session) {}
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    /// With no file named, the first lesson. A file that cannot be opened is said so in the window.
    void open(const command::Options& options);
    /// Takes a frame's input, and leaves the frame in the Ui, to be painted. Says whether the session had news.
    bool build_frame();

    Actions& actions() { return actions_; }
    const Workspace& workspace() const { return work_; }
    const StageMap& stage_map() const { return stage_.map(); }

private:
    bool build_once();
    Appearance appearance() const;
    float drawer_height(float room) const;
    void choose_launch_side();
    void draw_desk();
    void draw_presentation();

    Workspace work_;
    Actions actions_;

    SourcePanel source_;
    LaunchPanel launch_;
    StagePanel stage_;
    Drawer drawer_;
    DetailsPanel details_;
    FileDialog files_;
    SetupDialog setup_;

    bool launch_is_right_ = false;                            ///< It has left the source its whole column.
    std::tuple<std::uint64_t, float, float> side_chosen_for_; ///< The file and the window's size.
    float last_launch_height_ = 0;

    float left_width_ = 0, drawer_height_ = 0; ///< 0 until the user drags their edges.
    double drawn_at_ = now();
};

} // namespace gridlens::view
