#include "sim/cpu/general/bare_blocks.h"

#include "sim/cpu/engine/shared_memory.h"

#include <algorithm>

namespace gridlens::cpu {
namespace {

constexpr std::int32_t passes_between_polls = 1 << 14;

} // namespace

BareBlocks::BareBlocks(LaunchRun& run, const Sequence& order, const std::int64_t* shortcuts)
    : run_(run), order_(order), shortcuts_(shortcuts),
      kernel_(run.machine.code.bare_kernel(run.launch.kernel, run.launch.block, reinterpret_cast<void*>(on_poll))) {}

BareBlocks::Runner::Runner(BareBlocks& blocks, std::uint8_t* shared_memory)
    : BlockContext{.size = blocks.run_.launch.block,
                   .grid = blocks.run_.launch.grid,
                   .shared = shared_memory,
                   .addresses = blocks.run_.addresses.data(),
                   .shortcuts = blocks.shortcuts_},
      owner(blocks), frames(size.count(), blocks.kernel_.frame_bytes) {
    const Sequence order(blocks.run_.options.thread_order, size.count());
    for (std::uint32_t place = 0; place < order.size(); ++place) {
        const auto flat = static_cast<std::uint32_t>(order[place]);
        threads.push_back({size.unflatten(flat), flat, passes_between_polls, nullptr, this, frames[place]});
    }
}

std::uint64_t BareBlocks::Runner::run(std::uint64_t first, std::uint64_t end) {
    const KernelFunction kernel = owner.kernel_.function;
    const std::uint8_t* arguments = owner.run_.setting.launch.arguments.data();
    const std::span<ThreadContext> in_order = threads;
    for (std::uint64_t rank = first; rank < end; ++rank) {
        constexpr std::uint64_t blocks_between_polls = 16;
        if (rank % blocks_between_polls == 0 && !may_continue()) return rank;
        index = grid.unflatten(owner.order_[rank]);
        for (bool is_start = true, any_waits = true; any_waits; is_start = false) {
            any_waits = false;
            for (ThreadContext& thread : in_order) {
                if (is_start || thread.point != 0) kernel(&thread, arguments);
                any_waits |= thread.point != 0;
            }
        }
        if (owner.is_over_) return rank;
        ++unreported;
    }
    return end;
}

void BareBlocks::on_poll(ThreadContext* thread, std::uint64_t /*place_in_code*/) {
    if (static_cast<Runner*>(thread->block_context)->may_continue()) thread->fuel = passes_between_polls;
}

bool BareBlocks::Runner::may_continue() {
    if (const std::unique_lock lock(owner.mutex_, std::try_to_lock); lock) {
        LaunchRun& run = owner.run_;
        run.blocks_done += std::exchange(unreported, 0);
        if (!run.may_continue(run.setting.program.kernels[run.launch.kernel].where)) owner.is_over_ = true;
    }
    return !owner.is_over_;
}

std::uint64_t BareBlocks::run_on_cores(std::uint64_t first, std::uint64_t end, std::uint64_t cores) {
    // Short shares keep the cores close together, so that little of what has run is lost from the picture by a cut.
    constexpr std::uint64_t largest_share = 16;
    Shares shares(end - first, cores, largest_share);
    std::vector<std::uint64_t> cuts(cores, end);
    run_.machine.cores.run(cores, [&](std::uint64_t core) {
        const SharedMemory own(run_);
        Runner runner(*this, own.start());
        for (auto share = shares.first_of(core); share.first != share.end; share = shares.next()) {
            const std::uint64_t reached = runner.run(first + share.first, first + share.end);
            if (reached == first + share.end) continue;
            cuts[core] = reached;
            break;
        }
    });
    return std::ranges::min(cuts);
}

std::uint64_t BareBlocks::run(BareStretch stretch, std::uint8_t* shared) {
    if (!in_turn_) in_turn_.emplace(*this, shared);
    // The last block writes all the shared memory that the others do, so it alone needs the true one.
    const std::uint64_t others = stretch.end - stretch.first - 1;
    const std::uint64_t cores = stretch.is_independent ? run_.cores_for(others, seconds_a_block_) : 1;
    if (cores > 1) stretch.first = run_on_cores(stretch.first, stretch.end - 1, cores);
    if (is_over_) return run_.blocks_done = stretch.first;
    const Stopwatch watch;
    run_.blocks_done = in_turn_->run(stretch.first, stretch.end);
    in_turn_->unreported = 0;
    seconds_a_block_ = watch.seconds() / static_cast<double>(stretch.end - stretch.first);
    return run_.blocks_done;
}

} // namespace gridlens::cpu
