// Runs whole blocks of a vectorised kernel on one core, a group at a time between barriers.
#pragma once

#include "sim/cpu/engine/fiber.h"
#include "sim/cpu/engine/launch_run.h"
#include "sim/cpu/fast/group_record.h"
#include "sim/cpu/fast/race_proof.h"

#include <mutex>

namespace gridlens::cpu {

struct GroupKernel {
    void (*function)(GroupContext*, const std::uint8_t* arguments) = nullptr;
    KernelTraits traits;
};

/// What the cores of one launch share.
struct FastLaunch {
    LaunchRun& run;
    GroupKernel kernel;
    MarkStore* marks; ///< Null if the threads may race: they were asked to run all at once.
    bool has_several_workers;
    std::mutex mutex; ///< For `run`.
    std::atomic<bool> is_over = false;
    std::optional<Decline> doubt; ///< The first that a worker reported.
};

class BlockWorker;

struct Group : GroupContext {
    BlockWorker* worker = nullptr;
    GroupRecord* record = nullptr;
    Fiber fiber;
    bool is_done = false;
    std::vector<LaneMask> in_invalid_accesses; ///< For each entry of the log, the lanes that it counts already.
};

class BlockWorker : public BlockContext {
public:
    BlockWorker(FastLaunch& launch, FiberPool& fibers);
    BlockWorker(const BlockWorker&) = delete;
    BlockWorker& operator=(const BlockWorker&) = delete;

    void run_block(record::BlockStart start);
    /// Hands the blocks run so far to the picture, and looks whether the launch must end.
    void report();
    /// Tells the launch which buffers were used.
    void finish();

    // These are called on a group's own stack.
    void* access_whole(Group& group, std::uint32_t origin, std::uint64_t base, std::uint64_t address,
                       std::uint32_t flags, LaneMask lanes, std::uint32_t site);
    void access_each(Group& group, std::uint32_t site, std::uint32_t origin, std::uint64_t base,
                     std::uint64_t base_stride, std::uint32_t flags, LaneMask lanes);
    std::uint32_t resolve(std::uint64_t address);
    std::uint32_t wait_at_barrier(std::uint32_t site, BarrierOperation operation, LaneMask lanes, LaneMask votes);
    void poll(Group& group);

private:
    /// A worker's own copy, so that cores share nothing that they write.
    struct OwnTarget : Target {
        Marks* marks = nullptr;
        MarkClock* clock = nullptr;
    };
    struct Barrier {
        std::uint32_t site = 0, groups = 0, threads = 0, votes = 0;
    };

    static void run_groups(context::transfer_t from);
    void run_on_fibers();
    /// Whatever runs next stores in `own` where this stack stopped.
    void switch_to(context::fcontext_t target, context::fcontext_t& own);
    void resume(Group& group);
    void suspend();
    /// The result cannot be trusted, so the general engine will run the launch again. `what` is for Decline.
    /// It stays out of line, so that the checks that call it are small enough to be inlined themselves.
    [[gnu::cold, gnu::noinline]] void doubt(const char* what, std::optional<std::uint32_t> site = {});
    void next_interval(bool starts_block);
    void add_targets();

    void note_use(OwnTarget& target, std::uint32_t origin, std::uint32_t flags);
    void watch(OwnTarget& target, Shadow::Kind kind, std::uint64_t offset, std::uint64_t bytes);
    void accept(const OwnTarget& target, const ProofResult& result, std::uint64_t offset, std::uint32_t stride,
                std::uint32_t size);
    /// Returns where to perform it after all, or null.
    void* refuse(Group& group, int lane, record::InvalidAccess access, std::uint64_t address, std::uint32_t size);

    FastLaunch& launch_;
    LaunchRun& run_;
    std::uint64_t block_ = 0;
    std::vector<Group> groups_;
    BlockRecorder recorder_;
    std::vector<std::pair<record::BlockStart, record::Picture::Shape>> unreported_;
    std::uint64_t blocks_unreported_ = 0;
    std::vector<OwnTarget> targets_;
    std::vector<AccessWindow> windows_;
    LaneValues scratch_{};
    ZeroedArray<std::uint8_t> shared_memory_;
    std::map<std::uint64_t, Marks> shared_marks_; ///< By place in shared memory.
    MarkClock shared_clock_;

    context::fcontext_t scheduler_ = nullptr;
    context::fcontext_t* leaving_ = nullptr;
    Group* running_ = nullptr;
    std::size_t started_ = 0, resumed_ = 0;
    Barrier gathering_, released_;
    std::uint32_t access_site_ = 0; ///< Of the access being checked.
    std::optional<Decline> doubt_;
    std::optional<std::uint32_t> block_atomic_site_; ///< Of an atomic of block scope on global memory.
    bool records_, is_abandoned_ = false;
};

/// Null if there is no such hook.
void* find_group_hook(std::string_view name);

} // namespace gridlens::cpu
