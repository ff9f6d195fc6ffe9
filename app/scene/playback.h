// A launch as a sequence of steps: its blocks in the order in which they started, whole or warp by warp.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens::view {

/// A block's threads run in phases, which its barriers divide.
struct Step {
    std::uint64_t block = 0;
    std::uint32_t warp = 0, phase = 0;
};

/// How far playback has gone.
struct Moment {
    static constexpr std::uint64_t end = UINT64_MAX;
    std::uint64_t steps = end;
    bool by_warp = false;
    bool operator==(const Moment&) const = default;
};

class Playback {
public:
    Playback(const Trace& trace, std::uint32_t launch);

    std::uint64_t block_count() const { return order_.size(); }
    std::uint64_t block_at(std::uint64_t rank) const { return order_[rank]; }
    /// Empty for a block that did not run or was not recorded.
    std::optional<std::uint64_t> rank_of(std::uint64_t block) const;
    /// 1 where the block's barriers were not recorded.
    std::uint32_t phase_count(std::uint64_t block) const;

    std::uint64_t step_count(bool by_warp) const { return first_step(order_.size(), by_warp); }
    std::uint64_t first_step(std::uint64_t rank, bool by_warp) const;
    bool is_over(Moment moment) const { return moment.steps >= step_count(moment.by_warp); }
    /// The step that has just run; empty at the start and at the end of time.
    std::optional<Step> latest(Moment moment) const;
    bool has_run(Moment moment, ThreadId id, std::uint32_t phase = 0) const;
    bool has_started(Moment moment, std::uint64_t block) const;

private:
    std::uint32_t warp_turn(std::uint32_t warp) const { return warps_reversed_ ? warps_ - 1 - warp : warp; }

    std::vector<std::uint32_t> order_, ranks_;
    std::vector<std::uint32_t> phases_;        ///< By block, for those up to the last that has a story.
    std::vector<std::uint64_t> phases_before_; ///< By rank; empty unless some block has several phases.
    std::uint32_t warps_ = 1;
    bool warps_reversed_ = false;
};

/// Calls `visit(event, site, phase)` for each event of a story.
template <typename Visit>
void for_each_event(const Program& program, const BlockStory& story, Visit visit) {
    std::vector<std::uint32_t> phases(1024);
    for (const Event& event : story.events) {
        if (event.site >= program.sites.size()) continue;
        const Site& site = program.sites[event.site];
        visit(event, site, phases[event.thread]);
        if (site.kind == SiteKind::Barrier) ++phases[event.thread];
    }
}

} // namespace gridlens::view
