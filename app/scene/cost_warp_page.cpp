// One request of a warp, why it costs what it does, and the cost of each line.
#include "app/scene/cost_view.h"
#include "app/scene/request_painter.h"
#include "sim/describe/cost_advice.h"
#include "sim/describe/summary.h"
#include "sim/text/strings.h"
#include "sim/text/words.h"

#include <bit>

namespace gridlens::view {
namespace {

std::string request_caption(const Program& program, const Launch& launch, const ShownRequest& shown) {
    const WarpRequest& worst = shown.site->worst;
    std::vector<std::string> parts{
        tr("Line {}", program.sites.at(worst.site).where.line),
        tr("block {}, warp {}", position_text(launch.grid, shown.choice.block), shown.choice.warp)};
    if (shown.request != nullptr && !shown.request->iteration.empty()) {
        std::vector<std::string> passes;
        passes.reserve(shown.request->iteration.size());
        for (const std::uint32_t pass : shown.request->iteration) passes.push_back(std::to_string(pass));
        parts.push_back(tr("iteration {}", joined(passes, ", ")));
    }
    if (shown.request != nullptr && std::popcount(shown.request->lanes) < static_cast<int>(warp_size))
        parts.push_back(tr("{} of 32 lanes active", std::popcount(shown.request->lanes)));
    if (shown.is_worst && worst.cost > worst.ideal)
        parts.push_back(tr("the worst of {} requests", grouped(shown.site->totals.requests)));
    return joined(parts, "  ·  ");
}

void paint_shown_request(Canvas& canvas, Rect& flow, const Scene& scene, const ShownRequest& shown, CostMap& map) {
    const Program& program = scene.trace()->program;
    const Launch& launch = scene.view().launch();
    const Theme& theme = canvas.theme();
    const WarpRequest& worst = shown.site->worst;
    const std::string access = access_text(program, launch, worst);
    paint_cost_heading(canvas, flow,
                       shown.request != nullptr ? request_headline(program, launch, *shown.request)
                       : shown.has_whole_block  ? tr("{}: no lane of this warp makes this access", access)
                                                : tr("{}: this warp's requests are not recorded", access),
                       request_caption(program, launch, shown));
    if (map.controls_height > 0) map.controls = flow.cut_top(map.controls_height, 12);
    const Rect box = flow.cut_top(request_height(worst.kind));
    if (shown.request != nullptr) paint_request(canvas, box, launch, *shown.request);
    canvas.paragraph(flow, request_key(worst.kind), small_font, theme.muted);
    flow.cut_top(8);
    const CostAdvice advice = advise_on_site(program, launch, *shown.site);
    const CostTotals& totals = shown.site->totals;
    if (!advice.text.empty()) return canvas.paragraph(flow, advice.text, body_font, theme.warning);
    canvas.paragraph(flow,
                     totals.cost == totals.ideal
                         ? tr("Every request of {} costs its ideal.", access)
                         : tr("Over the whole launch, {} costs little more than its ideal.", access),
                     body_font, theme.good);
    if (const CostAdvice whole = advise_on_launch(program, launch); whole.site == nullptr && !whole.cause.empty())
        canvas.paragraph(flow, whole.text, body_font, theme.warning);
}

void paint_line_costs(Canvas& canvas, Rect& flow, const Program& program, const ShownRequest& shown, CostMap& map) {
    constexpr std::size_t most_lines = 60;
    const Theme& theme = canvas.theme();
    const float row_height = canvas.line_height(code_font) + 6;
    Rect heading = flow.cut_top(row_height);
    canvas.text(heading.left_middle(), tr("Each line's cost"), strong_font, theme.text);
    canvas.text(heading.right_middle(), tr("a request, on average"), small_font, theme.muted, Align::Right);
    for (std::size_t number = 0; number < shown.lines.size() && map.lines.size() < most_lines; ++number) {
        const LineCost& line = shown.lines[number];
        const LineNote note = line_note(line, false);
        if (line.sites.empty() && number != shown.line) continue;
        const Location where{line.lanes.file, line.lanes.line};
        Rect row = flow.cut_top(row_height, 2);
        map.lines.emplace_back(row, where);
        canvas.fill(row, number == shown.line ? theme.control : theme.panel, 4);
        if (number == shown.line) canvas.fill({row.x, row.y, 3, row.h}, theme.text, 1.5F);
        row.cut_right(10);
        row.cut_right(canvas.text(row.right_middle(), note.text, small_font,
                                  note.is_wasteful     ? theme.warning
                                  : line.sites.empty() ? theme.muted
                                                       : theme.good,
                                  Align::Right),
                      16);
        canvas.text_in(row.cut_left(46, 12), where.line == 0 ? "" : std::to_string(where.line), code_font, theme.muted,
                       Align::Right);
        canvas.text_in(row, where.line == 0 ? tr("in a library") : std::string(trimmed(text_of_line(program, where))),
                       code_font, theme.text);
    }
}

} // namespace

void paint_warp_page(Canvas& canvas, Rect& flow, const Scene& scene, CostMap& map) {
    const Program& program = scene.trace()->program;
    const Launch& launch = scene.view().launch();
    const ShownRequest& shown =
        map.shown.emplace(find_shown_request(program, launch, scene.state.cost, scene.state.pinned));
    if (!shown.line) return paint_cost_heading(canvas, flow, advise_on_launch(program, launch).text, "");
    if (shown.site != nullptr) {
        paint_shown_request(canvas, flow, scene, shown, map);
    } else {
        const LineLanes& lanes = shown.lines[*shown.line].lanes;
        paint_cost_heading(canvas, flow,
                           tr("Line {} runs with {} of a warp's 32 lanes on average", lanes.line,
                              mean_text(lanes.lanes, lanes.warp_steps)),
                           tr("It makes no request of global, shared or constant memory."));
    }
    flow.cut_top(12);
    paint_line_costs(canvas, flow, program, shown, map);
    flow.cut_top(4);
    canvas.paragraph(flow, cost_caveat(*launch.cost), small_font, canvas.theme().muted);
}

} // namespace gridlens::view
