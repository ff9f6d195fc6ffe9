#include "app/scene/cost_choice.h"

#include "sim/describe/cost_advice.h"
#include "sim/text/words.h"

#include <algorithm>

namespace gridlens::view {
namespace {

void choose_line_and_site(ShownRequest& shown, const Program& program, const Launch& launch, const CostViewState& state,
                          const Selection& pinned) {
    const auto line_at = [&](Location where) -> std::optional<std::size_t> {
        const auto found = std::ranges::find_if(
            shown.lines, [&](const LineCost& line) { return on_same_line({line.lanes.file, line.lanes.line}, where); });
        return found == shown.lines.end() ? std::nullopt : std::optional(found - shown.lines.begin());
    };
    const SiteCost* worst = advise_on_launch(program, launch).site;
    if (worst == nullptr) worst = all_sites(*launch.cost).worst();
    if (pinned.kind == Selection::Kind::Line) shown.line = line_at(pinned.line);
    if (!shown.line && worst != nullptr) shown.line = line_at(program.sites.at(worst->worst.site).where);
    if (!shown.line) return;
    const LineCost& line = shown.lines[*shown.line];
    shown.site = std::ranges::count(line.sites, worst) != 0 ? worst : line.worst();
    for (const SiteCost* site : line.sites) {
        if (site->worst.site == state.site) shown.site = site;
    }
}

} // namespace

ShownRequest find_shown_request(const Program& program, const Launch& launch, const CostViewState& state,
                                const Selection& pinned) {
    const LaunchCost& cost = *launch.cost;
    ShownRequest shown{cost_by_line(program, cost)};
    choose_line_and_site(shown, program, launch, state, pinned);
    if (shown.site == nullptr) return shown;

    const WarpRequest& worst = shown.site->worst;
    shown.is_worst = state.site != worst.site || !state.request || state.request->block >= launch.grid.count() ||
                     state.request->warp * warp_size >= launch.block.count();
    shown.choice = shown.is_worst ? RequestChoice{worst.block, worst.warp, worst.iteration} : *state.request;
    shown.has_whole_block = std::ranges::binary_search(cost.whole_blocks, shown.choice.block);
    shown.of_site = std::ranges::equal_range(cost.requests, worst.site, {}, &WarpRequest::site);
    shown.of_warp =
        std::ranges::equal_range(shown.of_site, std::pair(shown.choice.block, shown.choice.warp), {},
                                 [](const WarpRequest& request) { return std::pair(request.block, request.warp); });
    const auto first = std::ranges::lower_bound(shown.of_warp, shown.choice.iteration, {}, &WarpRequest::iteration);
    shown.place = static_cast<std::size_t>(first - shown.of_warp.begin()) + shown.choice.piece;
    if (shown.is_worst) {
        shown.request = &worst;
        shown.place = static_cast<std::size_t>(std::ranges::find(shown.of_warp, worst) - shown.of_warp.begin());
    } else if (!shown.of_warp.empty()) {
        shown.place = std::min(shown.place, shown.of_warp.size() - 1);
        shown.request = &shown.of_warp[shown.place];
    }
    return shown;
}

Selection select_cost_line(const Program& program, const Launch& launch, std::uint32_t line) {
    const Kernel& kernel = program.kernels.at(launch.kernel);
    const Location where{kernel.where.file, line};
    const auto is_it = [&](const LineLanes& ran) { return on_same_line({ran.file, ran.line}, where); };
    if (const LaunchCost* cost = counted_cost(launch); cost != nullptr && std::ranges::none_of(cost->lines, is_it)) {
        throw std::runtime_error(
            tr("This launch of {} did not run line {}. Choose another line, or another launch with --launch.",
               kernel.name, line));
    }
    return Selection::of_line(where);
}

RequestChoice choice_of(std::span<const WarpRequest> recorded, const WarpRequest& request) {
    RequestChoice choice{request.block, request.warp, request.iteration};
    for (const WarpRequest* at = &request; at != recorded.data(); ++choice.piece) {
        --at;
        if (at->block != request.block || at->warp != request.warp || at->iteration != request.iteration) break;
    }
    return choice;
}

} // namespace gridlens::view
