#include "app/scene/playback.h"

#include <algorithm>

namespace gridlens::view {

Playback::Playback(const Trace& trace, std::uint32_t launch_number)
    : warps_reversed_(trace.request.thread_order.kind == OrderKind::Reverse) {
    const Launch& launch = trace.launches[launch_number];
    warps_ = std::max<std::uint32_t>(1, (launch.block.count() + warp_size - 1) / warp_size);
    ranks_.assign(launch.blocks.size(), BlockRecord::not_run);
    for (const std::uint64_t block : launch.block_order()) {
        ranks_[block] = order_.size();
        order_.push_back(block);
    }
    for (const BlockStory& story : launch.stories) {
        std::uint32_t last = 0;
        for_each_event(trace.program, story,
                       [&](const Event&, const Site&, std::uint32_t phase) { last = std::max(last, phase); });
        if (last == 0 || story.block >= ranks_.size()) continue;
        phases_.resize(std::max<std::size_t>(phases_.size(), story.block + 1), 1);
        phases_[story.block] = last + 1;
    }
    if (phases_.empty()) return;
    phases_before_.push_back(0);
    for (const std::uint32_t block : order_) phases_before_.push_back(phases_before_.back() + phase_count(block));
}

std::optional<std::uint64_t> Playback::rank_of(std::uint64_t block) const {
    if (block >= ranks_.size() || ranks_[block] == BlockRecord::not_run) return {};
    return ranks_[block];
}

std::uint32_t Playback::phase_count(std::uint64_t block) const {
    return block < phases_.size() ? phases_[block] : 1;
}

std::uint64_t Playback::first_step(std::uint64_t rank, bool by_warp) const {
    if (!by_warp) return rank;
    return (phases_before_.empty() ? rank : phases_before_[rank]) * warps_;
}

std::optional<Step> Playback::latest(Moment moment) const {
    if (moment.steps == 0 || moment.steps > step_count(moment.by_warp)) return {};
    const std::uint64_t step = moment.steps - 1;
    if (!moment.by_warp) return Step{order_[step], 0, phase_count(order_[step]) - 1};
    std::uint64_t rank = step / warps_;
    if (!phases_before_.empty()) rank = std::ranges::upper_bound(phases_before_, rank) - phases_before_.begin() - 1;
    const std::uint64_t within = step - first_step(rank, true);
    return Step{order_[rank], warp_turn(within % warps_), static_cast<std::uint32_t>(within / warps_)};
}

bool Playback::has_started(Moment moment, std::uint64_t block) const {
    if (is_over(moment)) return true;
    const std::optional<std::uint64_t> rank = rank_of(block);
    return rank && first_step(*rank, moment.by_warp) < moment.steps;
}

bool Playback::has_run(Moment moment, ThreadId id, std::uint32_t phase) const {
    if (is_over(moment)) return true;
    const std::optional<std::uint64_t> rank = rank_of(id.block);
    if (!rank) return false;
    const std::uint64_t within = moment.by_warp ? std::uint64_t{phase} * warps_ + warp_turn(id.thread / warp_size) : 0;
    return first_step(*rank, moment.by_warp) + within < moment.steps;
}

} // namespace gridlens::view
