#include "app/scene/cost_view.h"

#include "sim/describe/summary.h"
#include "sim/text/words.h"

namespace gridlens::view {

std::string cost_page_name(CostPage page) {
    constexpr std::array names{tr_later("One warp"), tr_later("Times read"), tr_later("Launches"),
                               tr_later("Occupancy")};
    return tr(names.at(static_cast<std::size_t>(page)));
}

void paint_cost_heading(Canvas& canvas, Rect& flow, const std::string& headline, const std::string& caption) {
    const bool is_long = canvas.width(headline, headline_font) > flow.w;
    const std::size_t most_lines = is_narrow(flow) ? 8 : 2;
    Rect line = flow;
    canvas.paragraph(line, headline, is_long ? heading_font : headline_font, canvas.theme().text, most_lines);
    flow.cut_top(std::max(line.y - flow.y, canvas.line_height(headline_font)));
    canvas.paragraph(flow, caption, small_font, canvas.theme().muted, most_lines);
    flow.cut_top(10);
}

void paint_cost_page(Canvas& canvas, Rect& flow, const Scene& scene, CostPage page, Dim3 block, CostMap& map) {
    const Launch& launch = scene.view().launch();
    if (page == CostPage::Occupancy) return paint_occupancy_page(canvas, flow, scene, block, map);
    if (counted_cost(launch) == nullptr) {
        return paint_cost_heading(canvas, flow, tr("This launch's costs were not counted."),
                                  !launch.refusal.empty() ? tr("The launch did not run: {}.", launch.refusal)
                                  : launch.cost           ? launch.cost->why_not
                                                          : tr("Run the source again with --cost to count them."));
    }
    if (page == CostPage::Warp) return paint_warp_page(canvas, flow, scene, map);
    if (page == CostPage::TimesRead) return paint_times_read_page(canvas, flow, scene);
    paint_launches_page(canvas, flow, scene, map);
}

void paint_cost_picture(Canvas& canvas, Rect& flow, const Scene& scene) {
    const CostViewState& state = scene.state.cost;
    const Launch& launch = scene.view().launch();
    const LaunchCost* cost = counted_cost(launch);
    canvas.paragraph(flow, launch_text(scene.trace()->program, launch), code_font, canvas.theme().muted, 2);
    flow.cut_top(6);
    for (const CostPage page : cost_pages) {
        const bool adds_something = cost != nullptr && (page != CostPage::TimesRead || !cost->buffers.empty());
        if (page != state.page && !(state.has_every_page && adds_something)) continue;
        if (page != state.page) flow.cut_top(30);
        CostMap map;
        paint_cost_page(canvas, flow, scene, page, launch.block, map);
    }
}

LineNote line_note(const LineCost& line, bool briefly) {
    const SiteCost* worst = line.worst();
    LineNote note;
    std::vector<std::string> parts;
    for (const CostUnit unit : cost_units) {
        // The mean of a line's accesses would hide one bad access among good ones.
        SiteCosts same;
        std::ranges::copy_if(line.sites, std::back_inserter(same.sites),
                             [&](const SiteCost* site) { return unit_of(site->worst.kind) == unit; });
        if (same.sites.empty() || (briefly && unit != unit_of(worst->worst.kind))) continue;
        parts.push_back(mean_cost_text(unit, same.worst()->totals));
        note.is_wasteful |= is_wasteful(same.worst()->totals);
    }
    // A line such as `if (t < half) a[t] += b` is reached by more lanes than make its accesses.
    const std::uint64_t lanes = worst != nullptr ? worst->totals.lanes : line.lanes.lanes,
                        steps = worst != nullptr ? worst->totals.requests : line.lanes.warp_steps;
    if (lanes * 10 < steps * warp_size * 9 && (parts.empty() || !briefly))
        parts.push_back(trn("{} lane", "{} lanes", lanes == steps ? 1 : 2, mean_text(lanes, steps)));
    note.text = joined(parts, " · ");
    return note;
}

} // namespace gridlens::view
