#include "sim/record/grid_coverage.h"

#include "sim/record/causes.h"
#include "sim/record/wording.h"

#include <algorithm>

namespace gridlens::record {
namespace {

std::string never_written(const std::string& buffer, const std::vector<Range>& missed, std::uint64_t count,
                          const std::string& cause) {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> named;
    for (const Range range : std::span(missed).first(std::min(missed.size(), most_named))) {
        // TRANSLATORS: The first and the last index of some elements.
        named.push_back(range.end - range.begin == 1 ? std::to_string(range.begin)
                                                     : tr("{} to {}", range.begin, range.end - 1));
    }
    std::string which = joined(named, ", ");
    // TRANSLATORS: Some indices: "3 to 7, 11 to 15, 19".
    if (missed.size() > most_named) which = tr("{} and more", which);
    // TRANSLATORS: "5 elements of out (16 to 20) are never written: 2 blocks of 8 make 16 threads for n = 21."
    return trn("{} element of {} ({}) is never written: {}", "{} elements of {} ({}) are never written: {}", count,
               grouped(count), buffer, which, cause);
}

} // namespace

void GridCoverage::note(const LaunchSetting& setting, const Launch& launch, const LaunchMemory& memory,
                        std::span<const GuardSpan> spans, std::uint64_t guards) {
    const std::vector<GuardPlan>& plans = setting.kernel().guards;
    for (std::size_t slot = 0; slot < spans.size(); ++slot) {
        if ((guards >> slot & 1) == 0) continue;
        for (const std::uint32_t origin : plans[slot].written_origins) {
            const Region& region = memory[origin];
            if (region.allocation == nullptr || region.size == 0 || region.buffer == no_buffer ||
                region.allocation->kernel_written.full())
                continue;
            const auto known = suspects_.find(region.allocation->id);
            if (known != suspects_.end() && std::ranges::any_of(known->second, [&](const Suspect& one) {
                    return one.finding.where == launch.where;
                }))
                continue;
            const std::optional<Shortfall> shortfall = find_shortfall(setting, launch, memory, spans, slot, origin);
            if (!shortfall) continue;
            const Buffer& buffer = launch.buffers[region.buffer];
            Suspect suspect{{.kind = shortfall->kind, .where = launch.where, .launch = setting.launch.number},
                            region,
                            buffer.name,
                            buffer.length,
                            *shortfall};
            // Where the index is the element, a buffer longer than the limit is not meant to be filled.
            const GuardFacts& facts = facts_of_kernel(setting).guards[slot];
            const bool is_flat =
                launch.grid.x * std::uint64_t{launch.block.x} == thread_total(launch) && buffer.row_length == 0;
            if (is_flat || std::ranges::count(facts.indexed_origins, origin) != 0)
                suspect.elements = std::min(buffer.length, static_cast<std::uint64_t>(shortfall->limit));
            const Location guard = setting.program.sites[plans[slot].site].where;
            if (launch.where.line == 0) suspect.finding.where = guard;
            suspect.finding.related = {{guard, tr("the guard")}};
            suspects_[region.allocation->id].push_back(std::move(suspect));
        }
    }
}

void GridCoverage::settle(const Allocation& allocation) {
    auto settled = suspects_.extract(allocation.id);
    if (!settled) return;
    for (Suspect& suspect : settled.mapped()) {
        std::vector<Range> missed;
        std::uint64_t next = 0;
        for (const Range written : elements_in(allocation.kernel_written.ranges(), suspect.region)) {
            if (written.begin >= suspect.elements) break;
            if (next < written.begin) missed.push_back({next, written.begin});
            next = written.end;
        }
        if (next < suspect.elements) missed.push_back({next, suspect.elements});
        if (missed.empty()) continue;
        // A grid that is too small leaves out the end, whatever else the kernel skips; or the start, if it reverses.
        const bool misses_start = missed.front() == Range{0, static_cast<std::uint64_t>(suspect.shortfall.left_out)};
        if (!suspect.shortfall.has_holes && next >= suspect.elements && !misses_start) continue;

        Finding& finding = suspect.finding;
        for (const Range range : missed) finding.count += range.end - range.begin;
        finding.message = never_written(suspect.name, missed, finding.count, suspect.shortfall.cause);
        constexpr std::size_t most_listed = 4096;
        missed.resize(std::min(missed.size(), most_listed));
        for (const Range range : missed) finding.elements.push_back({suspect.region.buffer, range});
        add_finding(findings_, std::move(finding));
    }
}

std::vector<Finding> GridCoverage::finish() {
    while (!suspects_.empty()) settle(*suspects_.begin()->second.front().region.allocation);
    return std::move(findings_);
}

} // namespace gridlens::record
