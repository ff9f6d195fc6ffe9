#include "app/ui/screen.h"

#include "app/session/user_state.h"
#include "app/ui/cost_panel.h"

#include <cmath>

namespace gridlens::view {
namespace {

/// Long enough for a small launch to run, so that a change shows in the very frame that asked for it.
constexpr double patience_for_a_run = 0.025;

/// The gap between two panels, which can be dragged. Returns whether it is being held.
bool splitter(Ui& ui, const char* name, Rect gap) {
    const Pointer pointer = ui.pointer(name, gap);
    if (pointer.hovered || pointer.held)
        ui.canvas().fill(gap.w < gap.h ? gap.centred(3, 60) : gap.centred(60, 3), ui.theme().accent, 1.5F);
    return pointer.held && !pointer.pressed;
}

} // namespace

void Screen::open(const command::Options& options) {
    work_.light = options.view.theme.empty() ? prefers_light_theme() : options.view.theme == "light";
    command::Options first = options;
    if (first.request.sources.files.empty() && first.trace_file.empty()) {
        if (work_.lessons().empty()) return;
        first.request.sources.files = {{work_.lessons().front().path}};
    }
    work_.attempt([&] { actions_.session.open(first); });
}

Appearance Screen::appearance() const {
    RenderTarget target = work_.ui.window.target();
    const auto width = static_cast<float>(target.width), height = static_cast<float>(target.height);
    if (work_.presenting) {
        // The smallest text is 24 pixels high at 1080p.
        target.scale = std::min(width / 1200, height / 675) * work_.text_zoom;
        return {target, work_.light, 15};
    }
    // The layout is drawn for 1600 by 900, and gives a little each way. It needs 1380 units for its top bar.
    const float fit = std::min(width / 1600, height / 900);
    const float wanted =
        std::clamp(fit, 0.88F * target.scale, std::max(1.12F * target.scale, fit * 0.85F)) * work_.text_zoom;
    target.scale = std::min({wanted, width / 1380, height / 640});
    return {target, work_.light};
}

/// As much as it holds, but less the more buffers the stage has to show.
float Screen::drawer_height(float room) const {
    // The timeline cannot scroll down.
    if (work_.shown_tab() == Tab::Timeline) return std::clamp(drawer_.height(), 84.0F, std::max(room * 0.4F, 166.0F));
    const std::size_t buffers = work_.has_launch() ? work_.scene.view().launch().buffers.size() : 0;
    return std::clamp(drawer_.height(), 84.0F,
                      std::max(room * (buffers == 0   ? 0.32F
                                       : buffers == 1 ? 0.29F
                                                      : 0.22F),
                               166.0F));
}

/// The panel moves once for a file and a window size, and never while it may be in use.
void Screen::choose_launch_side() {
    const Ui& ui = work_.ui;
    const std::tuple key{work_.session.opened_count(), ui.screen().w, ui.screen().h};
    const bool is_new = std::exchange(side_chosen_for_, key) != key;
    const bool is_steady = std::exchange(last_launch_height_, launch_.height()) == launch_.height();
    const bool is_in_use = ui.input.is_down || !ui.focus.empty() || launch_.shows_more();
    const bool should_move = !launch_is_right_ && source_.is_cramped() && !is_in_use;
    if (should_move) work_.redraw_at(0);
    launch_is_right_ = !is_new && (launch_is_right_ || (should_move && is_steady));
}

void Screen::draw_desk() {
    choose_launch_side();
    Rect area = work_.ui.screen();
    const Rect top = area.cut_top(54);
    area = area.grown(-panel_gap);
    // A lesson's lines are short, but costs stand beside them.
    const float left_share = shows_costs(work_) ? 0.34F : work_.session.lesson ? 0.28F : 0.32F;
    const float usual_left = std::clamp(area.w * left_share, 440.0F, 720.0F);
    Rect left = area.cut_left(
        std::round(std::clamp(left_width_ > 0 ? left_width_ : usual_left, 300.0F, std::max(area.w - 880, 300.0F))),
        panel_gap);
    Rect right = area.cut_right(
        std::round(std::clamp(work_.ui.screen().w * 0.19F, launch_is_right_ ? 310.0F : 270.0F, 380.0F)), panel_gap);
    const float tallest = std::max(area.h - 380, 42.0F);
    Rect drawer = area.cut_bottom(
        std::round(std::clamp(drawer_height_ > 0 ? drawer_height_ : drawer_height(area.h), 42.0F, tallest)), 10);
    if (work_.shown_tab() == Tab::Timeline) drawer.w = right.cut_bottom(drawer.h, 10).right() - drawer.x;
    const Rect bar = shows_costs(work_) ? Rect{} : area.cut_bottom(56, 8);
    if (splitter(work_.ui, "left edge", {left.right(), left.y, panel_gap - 2, left.h}))
        left_width_ = work_.ui.input.mouse.x - left.x - 5;
    if (splitter(work_.ui, "drawer edge", {drawer.x, drawer.y - 10, drawer.w, 10}))
        drawer_height_ = drawer.bottom() - work_.ui.input.mouse.y - 5;

    draw_top_bar(work_, top, area.x + 8);
    const bool has_details = work_.scene.state.pinned.kind != Selection::Kind::None;
    const float share = !launch_is_right_ ? 0.56F : has_details ? 0.3F : work_.session.lesson ? 0.48F : 0.8F;
    Rect& column = launch_is_right_ ? right : left;
    launch_.draw(work_, column.cut_bottom(std::round(std::min(launch_.height(), column.h * share)), panel_gap));
    if (shows_costs(work_)) {
        draw_cost_panel(work_, area.grown(-8, -2));
    } else {
        draw_playback_bar(work_, bar);
        stage_.draw(work_, area.grown(-8, -2));
    }
    drawer_.draw(work_, drawer);
    shows_costs(work_) && !work_.session.lesson ? draw_cost_totals(work_, right) : details_.draw(work_, right);
    source_.draw(work_, left);
}

void Screen::draw_presentation() {
    Rect area = work_.ui.screen().grown(-10, -8);
    draw_key_line(work_, area.cut_bottom(22, 4).grown(-4, 0));
    Rect left = area.cut_left(std::round(std::min(area.w * 0.39F, 470.0F)), 14);
    if (work_.shown_tab() != Tab::None) {
        const float height = std::round(drawer_height(area.h));
        Rect drawer = area.cut_bottom(height, 6);
        if (work_.shown_tab() == Tab::Timeline)
            drawer = {left.cut_bottom(height, 6).x, drawer.y, area.right() - left.x, height};
        drawer_.draw(work_, drawer);
    }
    if (shows_costs(work_)) {
        draw_cost_panel(work_, area.grown(-4, 0));
    } else {
        draw_playback_bar(work_, area.cut_bottom(54, 4));
        stage_.draw(work_, area.grown(-4, 0));
    }
    const bool has_pinned = work_.scene.state.pinned.kind != Selection::Kind::None;
    if (!work_.scene.state.result_hidden && (has_pinned || (work_.session.lesson && left.h > 500)))
        details_.draw(work_, left.cut_bottom(has_pinned ? 270 : 210, 8));
    source_.draw(work_, left);
}

bool Screen::build_once() {
    Ui& ui = work_.ui;
    const double start = now();
    ui.begin_frame(appearance(), start - std::exchange(drawn_at_, start));
    work_.frame_due = 1e300;
    if (!ui.input.dropped.empty()) actions_.open_dropped(ui.input.dropped);
    // With nothing to type in, keys act first, so that this frame shows what they did.
    if (ui.focus.empty() && !ui.has_popup()) handle_keys(actions_);
    const bool has_news = actions_.session.poll(patience_for_a_run);

    work_.presenting ? draw_presentation() : draw_desk();
    draw_help(work_);
    draw_lesson_menu(work_);
    files_.draw(work_);
    setup_.draw(work_);

    if (std::exchange(actions_.scene.state.pointed, work_.pointed) != work_.pointed) work_.redraw_at(0);
    work_.pointed = {};
    actions_.apply_changes();
    if (!ui.has_popup()) {
        std::erase_if(ui.input.keys, [](const Keystroke& key) { return key.key == Key::Character && !key.control; });
        handle_keys(actions_);
    }
    ui.end_frame();
    return has_news;
}

bool Screen::build_frame() {
    bool has_news = build_once();
    // A frame that started a run is built again, so that it is painted with the result.
    if (actions_.session.poll(patience_for_a_run)) {
        build_once();
        has_news = true;
    }
    const std::string& title = work_.session.title();
    work_.ui.window.set_title(title.empty() ? "gridlens" : title + " - gridlens");
    return has_news;
}

} // namespace gridlens::view
