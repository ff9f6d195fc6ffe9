// Counts what one launch costs. An engine takes a WarpGatherer for each block that it runs at one time.
#pragma once

#include "sim/record/warp_gatherer.h"

#include <atomic>
#include <mutex>

namespace gridlens::record {

class CostLog {
public:
    /// The setting's plan must have the hooks that count.
    CostLog(const LaunchSetting& setting, const LaunchMemory& memory);

    /// `shared` is where the blocks' shared memory starts, and `group` the consecutive threads that report together.
    /// Gatherers that run `on_own_core` share nothing that they write. The result lasts as long as the log.
    WarpGatherer* add_gatherer(const void* shared, std::uint32_t group, bool on_own_core);
    LaunchCost finish();

private:
    friend class WarpGatherer;
    friend class WarpJoiner;

    /// How many of each warp's requests at each point a block keeps.
    std::uint32_t requests_to_keep(std::uint64_t block) const;
    void copy_idle_shares(std::uint64_t from_block, std::uint64_t to_block);
    void note_whole_block(std::uint64_t block);
    std::vector<LineLanes> lanes_by_line(const CostTally& tally) const;

    const LaunchSetting& setting_;
    const LaunchMemory& memory_;
    const std::vector<CostPoint>& points_;
    std::vector<std::vector<std::uint32_t>> lines_of_point_; ///< In KernelPlan::lines.
    std::uint64_t warps_a_block_, accesses_ = 0;
    Bytes idle_share_;
    std::atomic<bool> has_given_up_ = false;

    std::mutex mutex_; ///< For the rest.
    std::vector<std::unique_ptr<CostTally>> tallies_;
    std::vector<std::unique_ptr<WarpGatherer>> gatherers_;
    std::vector<std::uint64_t> whole_blocks_;
};

} // namespace gridlens::record
