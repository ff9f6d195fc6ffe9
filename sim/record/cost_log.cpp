#include "sim/record/cost_log.h"

#include "sim/text/words.h"

#include <algorithm>
#include <set>

namespace gridlens::record {
namespace {

constexpr std::uint64_t most_idle_shares = 1 << 24, small_launch_warps = 512;
/// The requests that a trace keeps of the block in focus, of the first block, and of all the others together.
constexpr std::uint64_t focus_requests = 1 << 17, first_block_requests = 1 << 12, other_requests = 1 << 13;

} // namespace

CostLog::CostLog(const LaunchSetting& setting, const LaunchMemory& memory)
    : setting_(setting), memory_(memory), points_(setting.plan().cost->kernels[setting.launch.kernel]),
      warps_a_block_((setting.launch.block.count() + warp_size - 1) / warp_size) {
    for (const CostPoint& point : points_) {
        std::set<std::uint32_t> lines;
        for (const std::uint32_t step : point.steps) {
            const std::vector<std::uint32_t>& own = setting.kernel().steps[step].lines;
            lines.insert(own.begin(), own.end());
        }
        lines_of_point_.emplace_back(lines.begin(), lines.end());
        accesses_ += point.pieces;
    }
    if (setting.launch.keep != Keep::Summary && setting.launch.grid.count() <= most_idle_shares / warps_a_block_)
        idle_share_.resize(setting.launch.grid.count() * warps_a_block_);
}

WarpGatherer* CostLog::add_gatherer(const void* shared, std::uint32_t group, bool on_own_core) {
    const std::scoped_lock lock(mutex_);
    if (on_own_core || tallies_.empty()) tallies_.push_back(std::make_unique<CostTally>(points_, memory_));
    return gatherers_.emplace_back(std::make_unique<WarpGatherer>(*this, *tallies_.back(), shared, group)).get();
}

std::uint32_t CostLog::requests_to_keep(std::uint64_t block) const {
    const LaunchRequest& launch = setting_.launch;
    const bool is_in_focus = setting_.request.focus == Focus{launch.number, block};
    if (accesses_ == 0 || (!is_in_focus && launch.keep < (block == 0 ? Keep::Picture : Keep::Stories))) return 0;
    if (!is_in_focus && block != 0 && launch.grid.count() > small_launch_warps / warps_a_block_) return 0;
    const std::uint64_t budget = is_in_focus  ? focus_requests
                                 : block == 0 ? first_block_requests
                                              : other_requests / launch.grid.count();
    return static_cast<std::uint32_t>(
        std::max<std::uint64_t>(budget / (warps_a_block_ * accesses_), is_in_focus ? 1 : 0));
}

void CostLog::copy_idle_shares(std::uint64_t from_block, std::uint64_t to_block) {
    if (!idle_share_.empty())
        std::copy_n(&idle_share_[from_block * warps_a_block_], warps_a_block_, &idle_share_[to_block * warps_a_block_]);
}

void CostLog::note_whole_block(std::uint64_t block) {
    const std::scoped_lock lock(mutex_);
    whole_blocks_.push_back(block);
}

std::vector<LineLanes> CostLog::lanes_by_line(const CostTally& tally) const {
    std::vector<LineLanes> lines;
    for (const LineCount& line : setting_.kernel().lines) lines.push_back({line.file, line.line});
    for (std::uint32_t point = 0; point < points_.size(); ++point) {
        const LineLanes counted = tally.lanes_at(point);
        for (const std::uint32_t line : lines_of_point_[point]) {
            lines[line].warp_steps += counted.warp_steps;
            lines[line].lanes += counted.lanes;
            lines[line].lanes_present += counted.lanes_present;
        }
    }
    std::erase_if(lines, [](const LineLanes& line) { return line.warp_steps == 0; });
    return lines;
}

LaunchCost CostLog::finish() {
    if (has_given_up_) {
        return {.why_not = tr("A thread takes too many steps between two barriers for its warp's requests to be put "
                              "together. Use a smaller input.")};
    }
    LaunchCost cost;
    if (tallies_.empty()) return cost;
    for (const std::unique_ptr<WarpGatherer>& gatherer : gatherers_) gatherer->settle_repeats();
    CostTally& tally = *tallies_.front();
    for (std::size_t core = 1; core < tallies_.size(); ++core) tally.merge(*tallies_[core]);
    cost.lines = lanes_by_line(tally);
    tally.finish(cost);
    std::ranges::sort(cost.sites, {}, [&](const SiteCost& site) {
        return std::tuple(setting_.program.sites[site.worst.site].where, site.worst.site, site.worst.kind);
    });
    for (BufferCost& buffer : cost.buffers) {
        if (setting_.launch.keep != Keep::Summary) break;
        buffer.runs = std::vector<ReadRun>();
        buffer.has_every_run = false;
    }
    cost.idle_share = std::move(idle_share_);
    std::ranges::sort(whole_blocks_);
    cost.whole_blocks = std::move(whole_blocks_);
    return cost;
}

} // namespace gridlens::record
