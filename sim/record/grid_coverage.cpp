#include "sim/record/grid_coverage.h"

#include "sim/record/wording.h"

#include <algorithm>
#include <bit>

namespace gridlens::record {
namespace {

constexpr std::int64_t largest_index = std::int64_t{1} << 48;

std::int64_t along(Dim3 shape, unsigned axes) {
    return std::int64_t{(axes & 1) != 0 ? shape.x : 1} * ((axes & 2) != 0 ? shape.y : 1) *
           ((axes & 4) != 0 ? shape.z : 1);
}

/// The first index that one more block would bring. Threads may step over elements, and blocks over whole stretches.
std::int64_t next_index(const GuardSpan& span, std::int64_t blocks, std::int64_t threads) {
    const std::int64_t width = span.highest - span.lowest, total = blocks * threads;
    if (total == 1 || (width + 1) % total == 0) return span.highest + 1;
    if (width % (total - 1) == 0) return span.highest + width / (total - 1);
    if (blocks > 1 && (width - threads + 1) % (blocks - 1) == 0) {
        return std::max(span.highest + 1, span.lowest + (width - threads + 1) / (blocks - 1) * blocks);
    }
    return span.highest + 1;
}

bool falls_short(const GuardPlan& guard, const GuardSpan& span, const Launch& launch) {
    if (!guard.is_upper_bound || span.lowest > span.highest || span.lowest < -largest_index ||
        span.highest > largest_index || span.highest + 1 >= span.limit) {
        return false;
    }
    // `threadIdx.x < n` in a launch of many blocks is not what spreads the work.
    if (!guard.by_block && launch.grid.count() > 1) return false;
    return next_index(span, along(launch.grid, guard.axes), along(launch.block, guard.axes)) < span.limit;
}

std::string shortfall(const LaunchSetting& setting, const Launch& launch, const GuardPlan& guard,
                      const GuardSpan& span) {
    const std::int64_t blocks = along(launch.grid, guard.axes), threads = along(launch.block, guard.axes);
    const std::string name = setting.parameter_equal_to(span.limit), total = threads_text(blocks * threads);
    const std::string goal = name.empty() ? tr("a limit of {}", span.limit) : fmt::format("{} = {}", name, span.limit);
    const std::string& test = setting.program.sites[guard.site].text;
    if (blocks * threads >= span.limit && span.lowest >= 0) {
        // TRANSLATORS: "there are 24 threads for n = 21, but the guard i < n sees only indices 0 to 7."
        return tr("there are {} for {}, but the guard {} sees only indices {} to {}. Check the index: it is usually "
                  "blockIdx.x * blockDim.x + threadIdx.x.",
                  total, goal, test, span.lowest, span.highest);
    }
    if (span.lowest != 0 || span.highest + 1 != blocks * threads) {
        // TRANSLATORS: "the guard i < n sees no index above 15, for n = 21. Launch enough threads to reach 20."
        return tr("the guard {} sees no index above {}, for {}. Launch enough threads to reach {}.", test, span.highest,
                  goal, span.limit - 1);
    }
    // TRANSLATORS: "2 blocks of 8 make 16 threads for n = 21."
    const std::string facts = trn("{} block of {} makes {} for {}.", "{} blocks of {} make {} for {}.", blocks,
                                  grouped(blocks), threads, total, goal);
    if (!guard.by_block)
        return sentences({facts, tr("Use more blocks, with the index blockIdx.x * blockDim.x + threadIdx.x.")});
    const std::string sum =
        fmt::format("({} + {}) / {}", name.empty() ? std::to_string(span.limit) : name, threads - 1, threads);
    // TRANSLATORS: "Round up: (n + 7) / 8 gives 3 blocks."
    return sentences({facts, tr("Round up: {} gives {}.", sum, blocks_text((span.limit + threads - 1) / threads))});
}

std::string explain(const LaunchSetting& setting, const Launch& launch, const GuardPlan& guard, const GuardSpan& span) {
    std::string cause = shortfall(setting, launch, guard, span);
    const auto threads = static_cast<std::uint64_t>(along(launch.grid, guard.axes) * along(launch.block, guard.axes));
    const unsigned axes = guard.axes;
    if (threads == launch.grid.count() * launch.block.count() || !std::has_single_bit(axes)) return cause;
    // TRANSLATORS: "along y, 2 blocks of 8 make 16 threads for height = 21."
    return tr("along {}, {}", "xyz"[std::countr_zero(axes)], cause);
}

std::string never_written(const std::string& buffer, const std::vector<Range>& missed, std::uint64_t count,
                          const std::string& cause) {
    const Range last = missed.back();
    // TRANSLATORS: The first and the last index of some elements.
    const char* range = missed.size() > 1 ? tr_later("among them {} to {}") : tr_later("{} to {}");
    const std::string which = count == 1 ? std::to_string(last.begin) : tr(range, last.begin, last.end - 1);
    // TRANSLATORS: "5 elements of out (16 to 20) are never written: 2 blocks of 8 make 16 threads for n = 21."
    return trn("{} element of {} ({}) is never written: {}", "{} elements of {} ({}) are never written: {}", count,
               grouped(count), buffer, which, cause);
}

} // namespace

void GridCoverage::note(const LaunchSetting& setting, const Launch& launch, const LaunchMemory& memory,
                        std::span<const GuardSpan> spans, std::uint64_t guards) {
    const std::vector<GuardPlan>& plans = setting.kernel().guards;
    for (std::size_t slot = 0; slot < spans.size(); ++slot) {
        const GuardSpan& span = spans[slot];
        if ((guards >> slot & 1) == 0 || !falls_short(plans[slot], span, launch)) continue;
        bool another_reaches = false;
        for (std::size_t other = 0; other < spans.size(); ++other) {
            another_reaches |= plans[other].axes == plans[slot].axes && spans[other].limit == span.limit &&
                               spans[other].highest >= span.limit - 1;
        }
        if (another_reaches) continue;

        for (const std::uint32_t origin : plans[slot].written_origins) {
            const Region& region = memory[origin];
            if (region.allocation == nullptr || region.size == 0 || region.buffer == no_buffer) continue;
            std::vector<Suspect>& suspects = suspects_[region.allocation->id];
            if (std::ranges::any_of(suspects,
                                    [&](const Suspect& known) { return known.finding.where == launch.where; }))
                continue;
            const Buffer& buffer = launch.buffers[region.buffer];
            Suspect suspect{{.kind = FindingKind::GridTooSmall, .where = launch.where, .launch = setting.launch.number},
                            region,
                            buffer.name,
                            buffer.length};
            // Where the index is the element, a buffer longer than the limit is not meant to be filled.
            const bool is_flat = along(launch.grid, 6) * along(launch.block, 6) == 1 && buffer.row_length == 0;
            if (is_flat) suspect.elements = std::min(buffer.length, static_cast<std::uint64_t>(span.limit));
            const Location guard = setting.program.sites[plans[slot].site].where;
            if (launch.where.line == 0) suspect.finding.where = guard;
            suspect.finding.related = {{guard, tr("the guard")}};
            suspect.finding.message = explain(setting, launch, plans[slot], span);
            suspects.push_back(std::move(suspect));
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
        // A grid that is too small leaves out the end, whatever else the kernel skips.
        if (next >= suspect.elements) continue;
        missed.push_back({next, suspect.elements});

        Finding& finding = suspect.finding;
        for (const Range range : missed) finding.count += range.end - range.begin;
        finding.message = never_written(suspect.name, missed, finding.count, finding.message);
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
