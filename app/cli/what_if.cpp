#include "app/cli/what_if.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridlens {
namespace {

void switch_off_guards(const Program& program, const Launch& launch, std::uint32_t line, LaunchChange& change) {
    std::string others;
    const std::size_t before = change.guards_off.size();
    for (const Guard& guard : launch.guards) {
        if (!guard.is_guard || guard.ends_loop) continue;
        const Site& site = program.sites.at(guard.site);
        if (site.where.line == line) change.guards_off.push_back(guard.site);
        others += fmt::format("{}{} on line {}", others.empty() ? "" : ", ", site.text, site.where.line);
    }
    if (change.guards_off.size() > before) return;
    throw UsageError(fmt::format("--guard-off: line {} has no guard that can be switched off (a loop's cannot). {}",
                                 line, others.empty() ? "This launch has none." : "This launch has " + others + "."));
}

Dim3 fitted_grid(const Launch& launch) {
    if (launch.colour_buffer >= launch.buffers.size()) throw UsageError("--fit-grid: this launch touches no buffer");
    const Buffer& buffer = launch.buffers[launch.colour_buffer];
    const auto cover = [](std::uint64_t length, std::uint32_t threads) {
        return static_cast<std::uint32_t>((length + threads - 1) / threads);
    };
    if (launch.block.y == 1 && launch.grid.y == 1) return {cover(buffer.length, launch.block.x)};
    if (buffer.row_length == 0) throw UsageError("--fit-grid: the shape of " + buffer.name + " is not known");
    return {cover(buffer.row_length, launch.block.x), cover(buffer.length / buffer.row_length, launch.block.y)};
}

} // namespace

void follow_block_order(const Trace& recorded, Request& request) {
    bool any = false;
    for (std::uint32_t i = 0; i < recorded.launches.size(); ++i) {
        const Order order{.kind = OrderKind::Listed, .listed = recorded.launches[i].block_order()};
        if (order.listed.empty()) continue;
        change_of(request, i).block_order = order;
        any = true;
    }
    if (!any) throw UsageError("--replay: that trace holds no block order. Record it again without --checks none");
}

void derive_changes(const Trace& unchanged, const DerivedChanges& wanted, std::uint32_t launch, Request& request) {
    const Launch& seen = launch_at(unchanged, launch);
    LaunchChange& change = change_of(request, launch);
    for (const std::uint32_t line : wanted.guard_lines_off) switch_off_guards(unchanged.program, seen, line, change);
    if (wanted.fit_grid) change.grid = fitted_grid(seen);
}

const Launch& launch_at(const Trace& trace, std::uint32_t launch) {
    if (launch < trace.launches.size()) return trace.launches[launch];
    if (trace.launches.empty()) throw UsageError("the program launched no kernel, so there is none to change or draw");
    throw UsageError(fmt::format("--launch: there is no launch {}; the last is {}", launch, trace.launches.size() - 1));
}

} // namespace gridlens
