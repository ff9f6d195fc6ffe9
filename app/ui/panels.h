// The panels, one to a file. Those that remember something between frames are classes.
#pragma once

#include "app/scene/stage_map.h"
#include "app/ui/actions.h"
#include "app/ui/find_bar.h"
#include "app/ui/timeline_panel.h"

namespace gridlens::view {

/// Up to this many blocks are shown one by one in the playback bar. More are dragged in the menu "By hand".
inline constexpr std::uint64_t most_block_chips = 16;

/// `middle` is where the stage begins.
void draw_top_bar(Workspace& work, Rect box, float middle);
/// Progress, messages and questions, cut off the top of `area`.
void draw_notices(Workspace& work, Rect& area);
void draw_playback_bar(Workspace& work, Rect box);
/// The first `count` blocks to start, in rows that fill `area`.
void draw_block_chips(Workspace& work, Rect area, std::size_t count, std::size_t columns);
/// Acts on the keys that no field took. It is called while no panel is being drawn.
void handle_keys(Actions& act);
void draw_empty_stage(Workspace& work, Rect box);
/// Over the last picture, which stays so that the stage does not jump at each keystroke.
void draw_veil(Workspace& work, Rect box);
void draw_lesson_menu(Workspace& work);
void draw_help(Workspace& work);
void draw_key_line(Workspace& work, Rect box);

class SourcePanel {
public:
    void draw(Workspace& work, Rect box);
    /// Whether the kernel on view was too long for the panel, in the last frame.
    bool is_cramped() const { return is_cramped_; }

private:
    struct Shown;
    /// The lines of the kernel on view.
    struct KernelLines {
        std::uint32_t file = 0;
        std::uint32_t context = 0; ///< The first that is worth showing above it.
        std::uint32_t first = 0, body = 0, last = 0;
    };
    void fit_kernel(std::size_t rows_on_view);
    void draw_find_bar(Workspace& work, Rect& box, const std::string& text);
    void draw_heading(Workspace& work, Rect line);
    void draw_footer(Workspace& work, Rect line, const Document* document);
    void draw_text(Workspace& work, Rect box, const Shown& shown);
    void decorate(Workspace& work, Rect box, const SourceRow& row, const Shown& shown, float gutter) const;
    void update_layout(Workspace& work, const Shown& shown, const SourcePage& page);
    void scroll(Workspace& work, PanelArea& region, const SourcePage& page, const TextEdit* text);
    void point_at(Workspace& work, const Pointer& pointer, const Shown& shown, const SourceRow& row, float x);
    void follow_launch(Workspace& work);

    std::optional<SourceLayout> layout_;
    std::tuple<float, float, std::size_t> layout_key_; ///< Width, text size and the diagnostics' hash.
    float height_ = 0;
    std::uint32_t file_ = 0;
    std::tuple<std::uint64_t, std::string, bool> followed_; ///< The file, the kernel and the mode scrolled to.
    std::optional<std::uint32_t> top_line_;                 ///< To be scrolled to.
    std::uint32_t seen_top_line_ = 1, kernel_line_ = 1;
    std::optional<KernelLines> kernel_;
    const Program* followed_program_ = nullptr; ///< Only compared.
    bool wants_kernel_ = false, is_cramped_ = false;
    FindBar find_;
    std::optional<std::size_t> wanted_position_; ///< To be brought into view.
    std::optional<Location> reported_error_;
    bool is_editing_ = false, was_editing_ = false, caret_moved_ = false;
};

class LaunchPanel {
public:
    void draw(Workspace& work, Rect box);
    /// What it used in the last frame.
    float height() const { return height_; }
    bool shows_more() const { return shows_more_; }

private:
    std::optional<std::string> number_control(Workspace& work, Rect row, const std::string& name,
                                              const std::string& value, double least, double limit,
                                              bool is_whole = true);
    void draw_arguments(Workspace& work, Rect& flow);
    void draw_sizes(Workspace& work, Rect& flow);
    void draw_more(Workspace& work, Rect& flow);

    std::map<std::string, std::pair<double, double>> ranges_; ///< They only grow, so a knob stays under the mouse.
    std::pair<std::uint64_t, std::uint32_t> ranged_for_;
    bool shows_more_ = false;
    float height_ = 300;
};

class GoToMenu {
public:
    void draw(Workspace& work, Rect button, bool open_now);

private:
    std::string problem_;
};

class StagePanel {
public:
    void draw(Workspace& work, Rect box);
    const StageMap& map() const { return map_; }

private:
    void steer(Workspace& work, const Pointer& pointer);
    void steer_strips(Workspace& work, const Pointer& pointer);
    void point(Workspace& work, const Pointer& pointer);
    void move_cameras(Workspace& work);
    void aim(const Viewport& viewport, const std::string& name, Point about, double factor);
    void draw_toolbar(Workspace& work, Rect line);

    GoToMenu go_to_;
    StageMap map_;
    std::map<std::string, Camera> targets_;
    Point pressed_at_;
    double moved_at_ = 0;
    float toolbar_width_ = 0;
};

class Drawer {
public:
    void draw(Workspace& work, Rect box);
    /// What the tab on view would fill. It only grows, so that the stage stays still under a slider.
    float height() const { return height_; }

private:
    float draw_output(Workspace& work, Rect box);

    std::pair<std::uint64_t, Tab> measured_for_;
    float height_ = 0;
    TimelinePanel timeline_;
    std::size_t live_output_ = 0;
};

class DetailsPanel {
public:
    void draw(Workspace& work, Rect box);

private:
    void draw_thread(Workspace& work, Rect& flow, const Selection& selection);
    bool every_step_ = false;
    Selection shown_;
};

/// What a tooltip says of a thread or an element.
std::string short_details(const Scene& scene, const Selection& selection);

class FileDialog {
public:
    void draw(Workspace& work);

private:
    void begin(Workspace& work, FileAction action);
    void enter_folder(Workspace& work, const std::filesystem::path& folder);
    void accept(Workspace& work, const std::string& typed);
    std::optional<std::string> draw_entries(Workspace& work, Rect box);
    bool is_saving() const { return action_ != FileAction::Open && action_ != FileAction::Compare; }

    FileAction action_ = FileAction::Open;
    std::filesystem::path folder_, to_replace_;
    std::vector<std::filesystem::path> recent_;
    std::vector<std::string> entries_; ///< A folder's ends in a slash.
    std::string name_, problem_;
    bool is_new_list_ = false;
};

} // namespace gridlens::view
