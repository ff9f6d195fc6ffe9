#include "app/options/derived_changes.h"

#include "sim/describe/fit.h"
#include "sim/describe/stated_shapes.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridlens::command {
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

std::string no_such_launch(const Trace& trace, std::uint32_t launch) {
    if (trace.launches.empty()) return "the program launched no kernel, so there is none to change or draw";
    return fmt::format("--launch: there is no launch {}; the last is {}", launch, trace.launches.size() - 1);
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
    if (launch >= unchanged.launches.size()) throw UsageError(no_such_launch(unchanged, launch));
    const Launch& seen = unchanged.launches[launch];
    LaunchChange& change = change_of(request, launch);
    for (const std::uint32_t line : wanted.guard_lines_off) switch_off_guards(unchanged.program, seen, line, change);
    if (!wanted.fit_grid) return;
    const std::optional<Extents> extents = data_extents(unchanged.program, seen);
    if (!extents) throw UsageError("--fit-grid: this launch does not show the size of its data. Use --set-grid");
    change.grid = fitted_grid(*extents, seen.grid, seen.block);
}

std::vector<std::string> unused_options(const Trace& trace, const Options& options) {
    if (trace.ending.kind != EndKind::Finished) return {};
    const Request& request = options.request;
    std::vector<std::string> unused;
    for (const NamedValue& change : request.sources.macro_changes) {
        if (std::ranges::count(trace.program.macros, change.name, &Macro::name) > 0) continue;
        unused.push_back(fmt::format("--set-define: the file has no #define {}. To add one, use -D", change.name));
    }
    for (const StatedShape& shape : request.shapes) {
        const std::string problem = problem_with(shape, trace.launches);
        if (!problem.empty()) unused.push_back("--shape: " + problem);
    }
    std::uint64_t most_blocks = 0;
    for (const Launch& launch : trace.launches) most_blocks = std::max(most_blocks, launch.grid.count());
    const std::vector<std::uint64_t>& listed = request.block_order.listed;
    if (!listed.empty() && std::ranges::max(listed) >= most_blocks) {
        unused.push_back(
            fmt::format("--order: no launch has a block {}; blocks count from 0", std::ranges::max(listed)));
    }
    if (!options.view.launch && request.changes.empty()) return unused;

    const std::uint32_t number = options.view.launch.value_or(0);
    const std::string buffer = request.changes.empty() ? "" : request.changes.front().colour_buffer;
    if (number >= trace.launches.size()) {
        unused.push_back(no_such_launch(trace, number));
    } else if (!buffer.empty() && std::ranges::count(trace.launches[number].buffers, buffer, &Buffer::name) == 0) {
        unused.push_back(fmt::format("--buffer: launch {} has no buffer named {}", number, buffer));
    }
    return unused;
}

} // namespace gridlens::command
