#include "app/ui/panels.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

/// A run that ends sooner than this is not announced, so that a slider does not make the bar flicker.
constexpr double noticeable = 0.3;

std::string progress_text(const process::RunStatus& status) {
    if (status.phase == process::Phase::Compiling) return tr("Compiling…");
    if (status.waits_for_input) return tr("The program is waiting for input, in the Output tab.");
    if (status.blocks == 0) return tr("Running for {:.0f} s", status.seconds);
    const std::string done =
        tr("Launch {}: {} of {} blocks", status.launch + 1, grouped(status.blocks_done), grouped(status.blocks));
    return status.seconds_left ? tr("{}, about {:.0f} s left", done, std::ceil(*status.seconds_left)) : done;
}

void draw_progress(Workspace& work, Rect line) {
    Ui& ui = work.ui;
    const process::RunStatus status = work.session.status();
    if (ButtonRow{ui, line, false, 14}.add("stop", tr("Stop"),
                                           chosen_if(true, tr("What has run so far stays on view"))))
        work.ask(&Session::stop);
    if (status.blocks > 0) {
        Rect track = line.cut_right(line.w * 0.35F, 12);
        track = track.centred(track.w, 8);
        ui.canvas().fill(track, ui.theme().border, 4);
        track.w *= static_cast<float>(static_cast<double>(status.blocks_done) / static_cast<double>(status.blocks));
        ui.canvas().fill(track, ui.theme().accent, 4);
    }
    ui.canvas().text_in(line, progress_text(status), body_font, ui.theme().text);
}

/// A few steps go at a pace that can be followed; many take some seconds in all.
void keep_playing(Workspace& work) {
    if (work.scene.steps_done() == work.scene.step_count() || work.scene.state.result_hidden) work.next_step_at.reset();
    if (!work.next_step_at) return;
    const double interval = std::min(0.8, 8 / static_cast<double>(std::max<std::uint64_t>(work.scene.step_count(), 1)));
    const double late = now() - *work.next_step_at;
    if (late >= 0) {
        work.ask(&Scene::seek,
                 work.scene.steps_done() + static_cast<std::uint64_t>(1 + std::min(late, 0.1) / interval));
        work.next_step_at = now() + interval;
    }

    work.redraw_at(*work.next_step_at);
}

void draw_scrubber(Workspace& work, Rect box) {
    const auto steps = static_cast<double>(work.scene.step_count());
    if (const std::optional<double> moved =
            slider(work.ui, "scrub", box, static_cast<double>(work.scene.steps_done()) / steps)) {
        work.ask(&Actions::seek, static_cast<std::uint64_t>(std::round(*moved * steps)));
    }
}

} // namespace

void draw_playback_bar(Workspace& work, Rect box) {
    Ui& ui = work.ui;
    const Scene& scene = work.scene;
    Rect line = panel(ui, box).centred(box.w - 24, control_height);
    if (work.session.is_busy()) work.redraw_at(now() + 0.2);
    if (work.session.busy_seconds() > noticeable) return draw_progress(work, line);
    if (scene.step_count() == 0) {
        work.next_step_at.reset();
        ui.canvas().text_in(line.grown(-4, 0), tr("No recorded block to play."), small_font, ui.theme().muted);
        return;
    }
    keep_playing(work);
    ButtonRow row{ui, line, false, 5};
    if (!work.presenting && row.add("back", tr("Back"))) work.ask(&Actions::step, -1);
    const float play_width = std::max(button_width(ui, tr("Play")), button_width(ui, tr("Pause")));
    if (button(ui, "play", line.cut_left(play_width, 5), work.next_step_at ? tr("Pause") : tr("Play"), chosen_if(true)))
        work.ask(&Actions::toggle_play);
    if (!work.presenting && row.add("step", tr("Step"))) work.ask(&Actions::step, 1);

    const bool by_warp = scene.moment().by_warp;
    const ButtonLook look{Emphasis::Quiet, "", true};
    const Rect unit =
        line.cut_right(button_width(ui, playback_progress(scene, scene.step_count()), look) + 6, 4).grown(0, -3);
    if (Popup menu{ui,
                   "steps menu",
                   button(ui, "steps", unit, playback_progress(scene, scene.steps_done()), look),
                   {unit.right() - 280, unit.y - 86, 280, 0}}) {
        if (menu.item("by block", tr("Step by block"), !by_warp)) work.ask(&Scene::play_by_warp, false);
        if (menu.item("by warp", tr("Step by warp, between barriers"), by_warp, "W"))
            work.ask(&Scene::play_by_warp, true);
    }
    const std::uint64_t blocks = scene.view().playback().block_count();
    if (blocks > most_block_chips || blocks == 0) return draw_scrubber(work, line);
    line = line.grown(0, 6);
    draw_scrubber(work, line.cut_bottom(17, 1));
    draw_block_chips(work, line.grown(-8, 0), blocks, blocks);
}

} // namespace gridlens::view
