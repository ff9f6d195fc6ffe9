// What the panels share: the session to read, the window's own settings, and the means to ask for a change.
#pragma once

#include "app/scene/detail_words.h"
#include "app/ui/changes.h"
#include "app/ui/widgets.h"

namespace gridlens::view {

enum class FileAction : std::uint8_t {
    Open,
    Compare,
    SaveSource,
    SaveTrace,
    ExportPng,
    ExportSvg,
    ExportGif,
    ExportPage,
    New
};
enum class Tab : std::uint8_t { Findings, Output, Launches, Timeline, None };

/// A line over the stage, until it is dismissed or the next one comes.
struct Banner {
    std::string text;
    bool is_error = false;
};

class Workspace {
public:
    Workspace(Ui& frame, const Session& shown) : ui(frame), session(shown) {}

    Ui& ui;
    const Session& session;
    const Scene& scene = session.scene;

    bool light = false, presenting = false;
    bool keeps_fit = true;
    float text_zoom = 1;
    std::optional<Tab> tab; ///< Empty until the user chooses: then it follows what the run has to show.
    Banner message;
    std::size_t document = 0; ///< The one that Save saves.

    // Asked for by one panel or a key, and taken by another.
    std::optional<FileAction> wants_file;
    std::optional<Banner> file_outcome; ///< Of what the file dialog asked for.
    std::optional<Banner> setup_outcome;
    std::optional<Location> wants_line;
    std::optional<ThreadId> wants_thread; ///< To be brought into view.
    bool wants_help = false, wants_edit = false, wants_go_to = false;
    bool wants_find = false, wants_setup = false, wants_lessons = false;
    double wants_zoom = 1; ///< A factor; 0 fits.

    /// Becomes the scene's `pointed` for the next frame.
    Selection pointed;
    std::vector<std::uint64_t> dragged_order; ///< Not empty while a block is being dragged.
    std::optional<double> next_step_at;       ///< Set while playing.
    double frame_due = 1e300;                 ///< When something on screen will next change by itself.

    bool has_launch() const { return scene.side_count() > 0; }
    bool can_change() const { return has_launch() && session.can_run() && !session.is_stale(); }
    const std::vector<command::Lesson>& lessons() const { return lessons_; }
    AskedLaunch what_if() const { return {session, keeps_fit}; }
    void redraw_at(double time) { frame_due = std::min(frame_due, time); }

    /// The only way from a panel to the session. The change is made after this frame's panels; see ChangeQueue.
    ///     work.ask(&Session::show_launch, number);
    ///     work.ask([](ViewState& state, ColourMode mode) { state.colour = mode; }, mode);
    template <SelfContained Function, OwnsItsData... Values>
    void ask(Function function, Values... values) {
        changes_.add(function, std::move(values)...);
    }

    /// Shows the error, if `action` throws one. Says whether it went well.
    bool attempt(const std::function<void()>& action);
    /// The one `by` places after the open lesson; null if there is none.
    const command::Lesson* lesson_after(int by) const;
    /// The chosen tab, or the one that has most to say. None only in Present.
    Tab shown_tab() const;
    void turn_tab();
    void toggle_theme();
    /// Makes a row preview `selection` when pointed at, and follow it when clicked.
    void link(const Pointer& pointer, const Selection& selection);

private:
    friend class Actions;
    std::vector<command::Lesson> lessons_ = command::find_lessons();
    ChangeQueue changes_;
};

} // namespace gridlens::view
