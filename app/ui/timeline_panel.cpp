#include "app/ui/timeline_panel.h"

#include "app/ui/panels.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

constexpr float lane_height = 42, lane_gap = 5, scroller_height = 16;
/// A timeline that needs no more squeezing than this to fit is still legible.
constexpr float least_unasked_scale = 0.85F;

} // namespace

void TimelinePanel::lay_out(Workspace& work) {
    const Canvas& canvas = work.ui.canvas();
    const std::shared_ptr<const Trace>& trace = work.session.latest_shared();
    if (laid_out_.lock() == trace && smallest_text_ == canvas.smallest_text()) return;
    laid_out_ = trace;
    smallest_text_ = canvas.smallest_text();
    timeline_ = lay_out_timeline(canvas, *trace);
}

float TimelinePanel::draw(Workspace& work, Rect heading, Rect box) {
    Ui& ui = work.ui;
    lay_out(work);
    constexpr Point margin{panel_padding - 2, 2};
    float names_width = 0;
    for (const std::string& name : timeline_.lanes)
        names_width = std::max(names_width, ui.canvas().width(name, small_font) + 12);
    const float room = std::max(box.w - 2 * margin.x - names_width - 4, 1.0F);
    const float fitting = std::min(room / std::max(timeline_.width, 1.0F), 1.0F);
    const bool is_long = fitting < least_unasked_scale;
    heading = heading.grown(-4, -5);
    if (is_long && ButtonRow{ui, heading, true}.add("whole timeline", tr("Show all"), chosen_if(shows_all_)))
        shows_all_ = !shows_all_;
    ui.canvas().text_in(heading.grown(-6, 0),
                        timeline_.has_several_streams ? tr("overlap as CUDA allows it, not to scale")
                                                      : tr("in order, not to scale"),
                        small_font, ui.theme().muted, Align::Right);

    PanelArea region(ui, "timeline", box, margin, false);
    Rect area = region.flow;
    const float scale = shows_all_ || !is_long ? fitting : 1;
    const float most = scale == fitting ? 0 : timeline_.width - room;
    const Rect names = area.cut_left(names_width);
    if (most > 0) {
        if (const auto moved = slider(ui, "timeline scroll", area.cut_bottom(scroller_height), scroll_ / most))
            scroll_ = static_cast<float>(*moved) * most;
    }
    if (box.contains(ui.input.mouse) && !ui.has_popup()) scroll_ -= 60 * (ui.input.wheel.x + ui.input.wheel.y);
    scroll_ = std::clamp(scroll_, 0.0F, most);

    const auto lanes = static_cast<float>(timeline_.lanes.size());
    const float pitch = std::min(area.h / lanes, 52.0F);
    for (std::size_t lane = 0; lane < timeline_.lanes.size(); ++lane) {
        ui.canvas().text_in({names.x, area.y + 2 + pitch * static_cast<float>(lane), names.w, pitch - lane_gap},
                            timeline_.lanes[lane], small_font, ui.theme().muted);
    }
    draw_bars(work, area, pitch, scale);
    return lane_height * lanes + (is_long ? scroller_height : 0) + 4;
}

void TimelinePanel::draw_bars(Workspace& work, Rect area, float pitch, float scale) const {
    Ui& ui = work.ui;
    const Trace& trace = *work.session.latest();
    const Clip clip(ui.canvas(), area);
    std::vector<float> painted_to(timeline_.lanes.size(), area.x - 1);
    for (std::size_t number = 0; number < timeline_.bars.size(); ++number) {
        const TimelineBar& bar = timeline_.bars[number];
        const std::size_t lanes = bar.kind == TimelineBar::Kind::Gap ? timeline_.lanes.size() - bar.lane : 1;
        const Rect place{
            area.x + 2 + bar.span.from * scale - scroll_, area.y + 2 + pitch * static_cast<float>(bar.lane),
            std::max((bar.span.to - bar.span.from) * scale, 1.0F), pitch * static_cast<float>(lanes) - lane_gap};
        // Of the bars that share a pixel, the first stands for all.
        if (place.within(area).empty() || place.right() < painted_to[bar.lane] + 1) continue;
        painted_to[bar.lane] = place.right();
        paint_timeline_bar(ui.canvas(), place, bar);
        if (place.w < 3) continue;
        const TimelineStep& step = trace.timeline[bar.step];
        const Pointer pointer = ui.pointer(fmt::format("bar {}", number), place.within(area));
        if (pointer.hovered) {
            std::vector<std::string> lines{bar.title, bar.detail, line_name(trace, step.where),
                                           bar.lacks_wait ? tr("A wait is missing: see Findings.") : ""};
            std::erase(lines, "");
            ui.tooltip(joined(lines, "\n"));
        }
        if (pointer.released)
            work.ask(
                [](Actions& act, std::optional<std::uint32_t> launch, Location where) {
                    if (launch) act.session.show_launch(*launch);
                    if (where.line > 0) act.follow(Selection::of_line(where));
                },
                step.launch, step.where);
    }
}

} // namespace gridlens::view
