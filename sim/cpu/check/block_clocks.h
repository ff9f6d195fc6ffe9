// Which of a block's earlier accesses each of its threads is sure to come after.
#pragma once

#include "sim/cpu/check/handovers.h"
#include "sim/trace/dim3.h"

namespace gridlens::cpu {

class BlockClocks {
public:
    BlockClocks(std::uint32_t threads, Handovers* handovers);

    void start(std::uint32_t rank);
    std::uint32_t block() const { return block_; }
    std::uint32_t now() const { return now_; }

    void barrier();
    /// `lanes` are those of the warp that take part; `whole` if no live lane is left out.
    void sync_warp(std::uint32_t warp, std::uint32_t lanes, bool whole);
    void fence(std::uint32_t thread, bool block_only);
    bool has_fenced(std::uint32_t thread) const {
        return handovers_ != nullptr &&
               (threads_[thread].fences[0].block != 0 || threads_[thread].fences[1].block != 0);
    }
    /// The thread reads or writes, or both, a location that other threads may wait on.
    void signal(std::uint32_t thread, std::uint64_t address, bool reads, bool writes);

    /// The usual reasons for an access to come before this thread's next one.
    bool plainly_precedes(Stamp access, std::uint32_t thread) const {
        return access.block == block_ && (access.thread == thread || access.clock < barrier_clock_);
    }
    /// The other reasons: warp syncs and hand-overs.
    bool otherwise_precedes(Stamp access, std::uint32_t thread, std::uint64_t address) const;

private:
    /// The latest of each scope, by Fence::block_only: a narrow fence neither undoes nor extends a wide one.
    template <class Value>
    using ByScope = std::array<Value, 2>;

    struct ThreadState {
        ByScope<Fence> fences;
        ByScope<Knowledge> known_at_fence;
        Knowledge known;
    };

    std::uint32_t thread_count_;
    Handovers* handovers_; ///< Null in a kernel with no fence.
    std::uint32_t block_ = 0, now_ = 0, barrier_clock_ = 0;
    std::array<std::uint32_t, warp_size> warp_clocks_{};
    /// For each thread and each lane of its warp; empty until part of a warp syncs.
    std::vector<std::array<std::uint32_t, warp_size>> lane_clocks_;
    std::vector<ThreadState> threads_;
    Knowledge known_to_block_;
    /// Threads fence, the block meets at a barrier, and then any one of them can signal for all.
    ByScope<Fence> shared_fences_;
};

} // namespace gridlens::cpu
