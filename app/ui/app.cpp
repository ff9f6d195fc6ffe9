#include "app/ui/app.h"

#include "app/render/scene_export.h"
#include "app/session/user_state.h"

#include <fmt/core.h>

#include <cmath>

namespace gridlens::view {
namespace {

/// Long enough for a small launch to run, so that a change shows in the very frame that asked for it.
constexpr double patience_for_a_run = 0.025;
/// What one panel changes, another may show a frame later, and a menu is measured before it is drawn.
constexpr int settling_frames = 2;

/// The gap between two panels, which can be dragged. Returns whether it is being held.
bool splitter(Ui& ui, const char* name, Rect gap) {
    const Pointer pointer = ui.pointer(name, gap);
    if (pointer.hovered || pointer.held)
        ui.canvas().fill(gap.w < gap.h ? gap.centred(3, 60) : gap.centred(60, 3), ui.theme().accent, 1.5F);
    return pointer.held && !pointer.pressed;
}

} // namespace

App::App(const command::Options& options)
    : window_(static_cast<int>(options.view.width), static_cast<int>(options.view.height)) {
    if (const char* file = std::getenv("GRIDLENS_DESCRIBE")) description_file_ = file;
    ui_.keep_description = !description_file_.empty();
    work_.light = options.view.theme.empty() ? prefers_light_theme() : options.view.theme == "light";
    command::Options first = options;
    if (first.request.sources.files.empty() && first.trace_file.empty()) {
        if (work_.lessons.empty()) return;
        first.request.sources.files = {{work_.lessons.front().path}};
    }
    work_.attempt([&] { session_.open(first); });
}

Appearance App::appearance() const {
    RenderTarget target = window_.target();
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
float App::drawer_height(float room) const {
    const std::size_t buffers = work_.has_launch() ? session_.scene.view().launch().buffers.size() : 0;
    return std::clamp(drawer_.height(), 84.0F,
                      std::max(room * (buffers == 0   ? 0.32F
                                       : buffers == 1 ? 0.29F
                                                      : 0.22F),
                               166.0F));
}

void App::draw_desk() {
    Rect area = ui_.screen();
    const Rect top = area.cut_top(54);
    area = area.grown(-panel_gap);
    const float usual_left = std::clamp(area.w * (session_.lesson ? 0.28F : 0.32F), 440.0F, 720.0F);
    Rect left = area.cut_left(
        std::round(std::clamp(left_width_ > 0 ? left_width_ : usual_left, 300.0F, std::max(area.w - 880, 300.0F))),
        panel_gap);
    Rect right = area.cut_right(std::round(std::clamp(ui_.screen().w * 0.19F, 270.0F, 380.0F)), panel_gap);
    const float tallest = std::max(area.h - 380, 42.0F);
    Rect drawer = area.cut_bottom(
        std::round(std::clamp(drawer_height_ > 0 ? drawer_height_ : drawer_height(area.h), 42.0F, tallest)), 10);
    if (work_.shown_tab() == Tab::Timeline) drawer.w = right.cut_bottom(drawer.h, 10).right() - drawer.x;
    const Rect bar = area.cut_bottom(56, 8);
    if (splitter(ui_, "left edge", {left.right(), left.y, panel_gap - 2, left.h}))
        left_width_ = ui_.input.mouse.x - left.x - 5;
    if (splitter(ui_, "drawer edge", {drawer.x, drawer.y - 10, drawer.w, 10}))
        drawer_height_ = drawer.bottom() - ui_.input.mouse.y - 5;

    draw_top_bar(work_, top, area.x + 8);
    launch_.draw(work_, left.cut_bottom(std::round(std::min(launch_.height(), left.h * 0.56F)), panel_gap));
    if (session_.poll(patience_for_a_run)) settling_ = settling_frames;
    draw_playback_bar(work_, bar);
    stage_.draw(work_, area.grown(-8, -2));
    drawer_.draw(work_, drawer);
    details_.draw(work_, right);
    source_.draw(work_, left);
}

void App::draw_presentation() {
    Rect area = ui_.screen().grown(-10, -8);
    draw_key_line(work_, area.cut_bottom(22, 4).grown(-4, 0));
    Rect left = area.cut_left(std::round(std::min(area.w * 0.39F, 470.0F)), 14);
    if (session_.poll(patience_for_a_run)) settling_ = settling_frames;
    if (work_.shown_tab() != Tab::None) {
        const float height = std::round(drawer_height(area.h));
        Rect drawer = area.cut_bottom(height, 6);
        if (work_.shown_tab() == Tab::Timeline)
            drawer = {left.cut_bottom(height, 6).x, drawer.y, area.right() - left.x, height};
        drawer_.draw(work_, drawer);
    }
    draw_playback_bar(work_, area.cut_bottom(54, 4));
    stage_.draw(work_, area.grown(-4, 0));
    const bool has_pinned = session_.scene.state.pinned.kind != Selection::Kind::None;
    if (!session_.scene.state.result_hidden && (has_pinned || (session_.lesson && left.h > 500)))
        details_.draw(work_, left.cut_bottom(has_pinned ? 270 : 210, 8));
    source_.draw(work_, left);
}

void App::draw_frame() {
    const double start = now();
    ui_.begin_frame(appearance(), start - std::exchange(drawn_at_, start));
    work_.frame_due = 1e300;
    if (!ui_.input.dropped.empty()) work_.open_dropped(ui_.input.dropped);
    // With nothing to type in, keys act first, so that this frame shows what they did.
    if (ui_.focus.empty() && !ui_.has_popup()) handle_keys(work_);
    if (work_.presenting) draw_presentation();
    if (!work_.presenting) draw_desk();
    draw_help(work_);
    files_.draw(work_);
    if (!ui_.has_popup())
        std::erase_if(ui_.input.keys, [](const Keystroke& key) { return key.key == Key::Character && !key.control; });
    if (!ui_.has_popup()) handle_keys(work_);
    if (std::exchange(session_.scene.state.pointed, work_.pointed) != work_.pointed) work_.redraw_at(0);
    work_.pointed = {};
    ui_.end_frame();
    window_.set_title(session_.title().empty() ? "gridlens" : session_.title() + " - gridlens");
}

void App::write_description() {
    const bool is_settled = !session_.is_busy() && !window_.has_events() && work_.frame_due == 1e300 && settling_ == 0;
    replace_file(description_file_,
                 fmt::format("frame\t{}\t{}\n{}", frames_, is_settled ? "settled" : "changing", ui_.description()));
}

void App::run() {
    while (!window_.should_close()) {
        window_.wait(settling_ > 0 ? 0 : std::min(work_.frame_due, session_.next_poll()) - now());
        const bool has_input = window_.has_events();
        const bool has_news = session_.poll();
        if (!has_input && !has_news && settling_ == 0 && now() < work_.frame_due) continue;
        settling_ = has_input || has_news ? settling_frames : std::max(settling_ - 1, 0);
        draw_frame();
        window_.show_frame();
        ++frames_;
        if (ui_.keep_description) write_description();
    }
}

} // namespace gridlens::view
