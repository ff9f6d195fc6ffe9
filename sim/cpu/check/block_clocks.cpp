#include "sim/cpu/check/block_clocks.h"

#include <algorithm>
#include <bit>

namespace gridlens::cpu {

BlockClocks::BlockClocks(std::uint32_t threads, Handovers* handovers)
    : thread_count_(threads), handovers_(handovers), threads_(handovers != nullptr ? threads : 0) {}

void BlockClocks::start(std::uint32_t rank) {
    block_ = rank + 1;
    now_ = barrier_clock_ = 0;
    warp_clocks_ = {};
    lane_clocks_.clear();
    known_to_block_.clear();
    shared_fences_ = {};
    for (ThreadState& thread : threads_) {
        thread.fences = {};
        thread.known.clear();
    }
}

void BlockClocks::barrier() {
    const std::uint32_t previous = std::exchange(barrier_clock_, ++now_);
    for (ThreadState& thread : threads_) {
        for (const Prefix prefix : thread.known) learn(known_to_block_, prefix);
        thread.known.clear();
        for (const Fence& fence : thread.fences) {
            if (fence.own_clock > previous)
                shared_fences_[fence.block_only] = {
                    .block = block_, .block_clock = now_, .block_only = fence.block_only};
        }
    }
}

void BlockClocks::sync_warp(std::uint32_t warp, std::uint32_t lanes, bool whole) {
    ++now_;
    const auto for_each_thread = [&](auto visit) {
        for (std::uint32_t left = lanes; left != 0; left &= left - 1) visit(warp * warp_size + std::countr_zero(left));
    };
    if (handovers_ != nullptr) {
        Knowledge pooled;
        for_each_thread([&](std::uint32_t thread) {
            for (const Prefix prefix : threads_[thread].known) learn(pooled, prefix);
        });
        for_each_thread([&](std::uint32_t thread) { threads_[thread].known = pooled; });
    }
    if (whole) {
        warp_clocks_[warp] = now_;
        return;
    }
    lane_clocks_.resize(thread_count_);
    std::array<std::uint32_t, warp_size> pooled{};
    for_each_thread([&](std::uint32_t thread) {
        for (std::uint32_t lane = 0; lane < warp_size; ++lane)
            pooled[lane] = std::max(pooled[lane], lane_clocks_[thread][lane]);
        pooled[thread % warp_size] = now_;
    });
    for_each_thread([&](std::uint32_t thread) { lane_clocks_[thread] = pooled; });
}

void BlockClocks::fence(std::uint32_t thread, bool block_only) {
    if (handovers_ == nullptr) return;
    ThreadState& state = threads_[thread];
    state.fences[block_only] = {block_, thread, ++now_, warp_clocks_[thread / warp_size], barrier_clock_, block_only};
    Knowledge& known = state.known_at_fence[block_only] = state.known;
    for (const Prefix prefix : known_to_block_) learn(known, prefix);
}

void BlockClocks::signal(std::uint32_t thread, std::uint64_t address, bool reads, bool writes) {
    if (handovers_ == nullptr) return;
    ThreadState& state = threads_[thread];
    for (std::size_t scope = 0; writes && scope < state.fences.size(); ++scope) {
        if (state.fences[scope].own_clock > barrier_clock_) {
            handovers_->release(address, state.fences[scope], state.known_at_fence[scope]);
        } else if (shared_fences_[scope].block != 0) {
            Fence passed_on = shared_fences_[scope];
            passed_on.thread = thread;
            handovers_->release(address, passed_on, known_to_block_);
        }
    }
    if (reads) handovers_->acquire(address, state.known);
}

bool BlockClocks::otherwise_precedes(Stamp access, std::uint32_t thread, std::uint64_t address) const {
    if (access.block == block_ && access.thread / warp_size == thread / warp_size) {
        if (access.clock < warp_clocks_[thread / warp_size]) return true;
        if (!lane_clocks_.empty() && access.clock < lane_clocks_[thread][access.thread % warp_size]) return true;
    }
    return handovers_ != nullptr && (handovers_->covers(threads_[thread].known, block_, access, address) ||
                                     handovers_->covers(known_to_block_, block_, access, address));
}

} // namespace gridlens::cpu
