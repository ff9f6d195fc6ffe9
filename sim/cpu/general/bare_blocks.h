// Runs the blocks of a replay that have nothing to check or tell, with a kernel that calls no hook.
#pragma once

#include "sim/cpu/engine/frames.h"
#include "sim/cpu/engine/launch_run.h"
#include "sim/cpu/engine/sequence.h"

#include <mutex>

namespace gridlens::cpu {

/// Consecutive blocks of the order.
struct BareStretch {
    std::uint64_t first = 0, end = 0;
    /// They use shared memory alike, and none sees what another leaves, there or in global memory.
    bool is_independent = false;
};

class BareBlocks {
public:
    /// Compiles the kernel on first use. `shortcuts` is for BlockContext.
    BareBlocks(LaunchRun& run, const Sequence& order, const std::int64_t* shortcuts);

    bool can_run() const { return kernel_.function != nullptr; }
    /// Leaves `shared` as the blocks would, one after another. Returns the end of those that ran before any cut, and
    /// counts them in LaunchRun::blocks_done.
    std::uint64_t run(BareStretch stretch, std::uint8_t* shared);

private:
    /// Gives a block's threads their turns, on one core.
    struct Runner : BlockContext {
        Runner(BareBlocks& blocks, std::uint8_t* shared_memory);
        Runner(const Runner&) = delete;
        Runner& operator=(const Runner&) = delete;

        /// Returns the end of those that ran.
        std::uint64_t run(std::uint64_t first, std::uint64_t end);
        /// Reports progress too.
        bool may_continue();

        BareBlocks& owner;
        std::uint64_t unreported = 0; ///< Blocks that it has run.
        Frames frames;
        std::vector<ThreadContext> threads; ///< In the order asked for.
    };

    static void on_poll(ThreadContext* thread, std::uint64_t place_in_code);
    std::uint64_t run_on_cores(std::uint64_t first, std::uint64_t end, std::uint64_t cores);

    LaunchRun& run_;
    const Sequence& order_;
    const std::int64_t* shortcuts_;
    ThreadKernel kernel_;
    std::optional<Runner> in_turn_;
    double seconds_a_block_ = 0;
    std::mutex mutex_; ///< For `run_`.
    std::atomic<bool> is_over_ = false;
};

} // namespace gridlens::cpu
