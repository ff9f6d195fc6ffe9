// Runs one block's threads in the order asked for, each until it exits or has to wait.
#pragma once

#include "sim/cpu/check/block_clocks.h"
#include "sim/cpu/engine/frames.h"
#include "sim/cpu/engine/shared_memory.h"
#include "sim/cpu/general/print_order.h"
#include "sim/cpu/general/probes.h"
#include "sim/cpu/general/thread.h"

namespace gridlens::cpu {

class BlockRun : public BlockContext {
public:
    BlockRun(LaunchRun& run, FiberPool& fibers);
    BlockRun(const BlockRun&) = delete;
    BlockRun& operator=(const BlockRun&) = delete;

    /// `events_a_thread` is 0 for no story.
    void start(record::BlockStart start, ThreadKernel kernel, std::uint32_t events_a_thread);

    enum class Stop : std::uint8_t { Done, Spinning, CutShort };
    /// Runs until the block is done, or only another block could move it on.
    Stop advance();
    /// Whether a thread has exited or seen a flag change since this was last asked.
    bool take_progress() { return std::exchange(progressed_, false); }
    /// Where a thread spins.
    Location spinning_at() const;
    /// Adds a finished block to the picture. Returns its story, if it has one.
    std::optional<BlockStory> finish();

    ThreadId id_of(const Thread& thread) const { return {start_.block, thread.flat}; }
    BlockClocks& clocks() { return clocks_; }
    PrintOrder& print_order() { return print_order_; }
    Probes& probes() { return probes_; }
    Shadow& shared_shadow() { return *shared_shadow_; }
    /// The block that a stamp speaks of.
    std::function<std::uint64_t(Stamp)> block_of;

    // These are called on a thread's own stack.
    void tell(Thread& thread, Event event);
    void wait_at_barrier(Thread& thread);
    void wait_for_warp(Thread& thread);
    /// Lets the other threads take a step, so that a warp's volatile accesses go in step as on old GPUs.
    void give_way(Thread& thread);
    /// Waits until no lane of the warp stands earlier in the code.
    void keep_step(Thread& thread, std::uint64_t place_in_code);
    /// Notes a read of a flag or lock, and lets others run if the thread keeps seeing the same value.
    void poll(Thread& thread, std::uint32_t site, const void* place, std::uint32_t bytes);
    [[noreturn]] void exit(Thread& thread);
    /// Never returns to the thread: the launch is over.
    [[noreturn]] void abandon(Thread& thread);

private:
    static void run_threads(context::transfer_t from);
    void resume(Thread& thread);
    void suspend(Thread& thread, Waiting reason);
    /// Ends the fiber.
    [[noreturn]] void leave_stack();
    void retire(Thread& thread);
    void wake_spinners();
    bool release_step();
    void release_barrier();
    void note_divergent_barrier();

    /// Completes the warp operation that this thread waits at, if every lane that it needs has come.
    bool try_warp_operation(const Thread& thread, bool force);
    bool settle_warps(bool force);
    void note_lane_mistake(Thread& thread, IncidentKind kind, std::uint32_t lane);

    LaunchRun& run_;
    FiberPool& fibers_;
    ThreadKernel kernel_;
    Frames frames_;
    record::BlockStart start_;
    std::vector<Thread> threads_;
    std::vector<Thread*> in_order_;
    std::vector<record::ThreadRecord> records_;
    std::vector<std::uint32_t> steps_;
    SharedMemory shared_memory_{run_};
    std::optional<Shadow> shared_shadow_;
    BlockClocks clocks_;
    PrintOrder print_order_;
    Probes probes_{run_};
    BlockStory story_;
    std::uint32_t events_a_thread_ = 0;

    context::fcontext_t scheduler_ = nullptr;
    Thread* running_ = nullptr;
    std::vector<Thread*> ready_, next_, spinners_;
    std::size_t head_ = 0;
    std::uint32_t live_ = 0, waiting_for_warps_ = 0, rounds_ = 0, fruitless_rounds_ = 0;
    std::array<std::uint32_t, warp_size> live_lanes_{}, waiting_lanes_{}, stepping_lanes_{};
    bool progressed_ = false, should_give_way_ = false;
};

} // namespace gridlens::cpu
