// Runs whole blocks of a vectorised kernel on one core, a group at a time between barriers.
#pragma once

#include "sim/cpu/engine/frames.h"
#include "sim/cpu/engine/shared_memory.h"
#include "sim/cpu/fast/atomic_totals.h"
#include "sim/cpu/fast/fast_launch.h"
#include "sim/cpu/fast/group_record.h"
#include "sim/cpu/fast/repeated_work.h"
#include "sim/cpu/fast/shared_proof.h"

namespace gridlens::cpu {

class BlockWorker;

struct Group : GroupContext {
    BlockWorker* worker = nullptr;
    GroupRecord* record = nullptr;
    GroupShape shape;
    std::uint32_t threads = 0;
    std::vector<std::pair<FaultKey, LaneMask>> faulted; ///< The lanes of this block that the batch has heard of.
};

class BlockWorker : public BlockContext {
public:
    explicit BlockWorker(FastLaunch& launch);
    BlockWorker(const BlockWorker&) = delete;
    BlockWorker& operator=(const BlockWorker&) = delete;

    /// Runs the blocks with these places in the order, and hands in what they did.
    void run_blocks(std::uint64_t first_rank, std::uint64_t end_rank);
    /// Tells the launch what memory was used, and hands in the rest.
    void finish();

    // The hooks of group_context.h.
    template <Shadow::Kind kind, bool is_one_place, bool has_gap>
    static void* access_work(Group& group, std::uint32_t origin, std::uint64_t base, std::uint64_t address,
                             std::uint64_t site_and_flags, LaneMask lanes, std::int64_t gap);
    [[gnu::noinline]] static void* access_whole(Group& group, std::uint32_t origin, std::uint64_t base,
                                                std::uint64_t address, std::uint64_t site_and_flags, LaneMask lanes,
                                                std::int64_t gap);
    void access_each(Group& group, std::uint32_t site, std::uint32_t origin, std::uint64_t base,
                     std::uint64_t base_stride, std::uint32_t flags, LaneMask lanes);
    std::uint32_t resolve(std::uint64_t address);
    std::uint32_t barrier_result(BarrierOperation operation) const;
    void meet_in_warps(const Group& group, std::uint32_t site, std::uint32_t flags, LaneMask lanes, LaneMask elsewhere);
    void print(const Group& group, std::uint32_t site, LaneMask lanes, std::uint64_t argument_bytes);
    void fail(Group& group, std::uint32_t site, LaneMask lanes, const FailedAssert& failed);
    /// Returns whether the launch is over.
    bool poll(Group& group);

private:
    /// What this core tracks of an allocation, or of a shared array.
    struct OwnMemory {
        AllocationPlan plan;
        UsedLocations used;
        bool had_atomics = false;
        /// Of its atomics in the interval with this number.
        struct AtomicOrder {
            std::uint64_t interval = 0;
            Moment latest = 0;
            bool is_lost = false, matters = false;
        } order;
    };
    /// A worker's own copy, so that cores share nothing that they write.
    struct OwnTarget : Target {
        std::uint32_t origin = 0;
        OwnMemory* memory = nullptr;
        bool needs_checks = false;      ///< Beyond its bounds.
        std::array<bool, 2> is_usual{}; ///< By Shadow::Kind: it gives elements, and has been used so before.
        bool defers_atomics = false;
        /// By Shadow::Kind, the latest work that was checked and found nothing unset, and the `ticks_` then.
        std::array<std::pair<AccessStep, std::uint64_t>, 2> checked;
    };
    struct Barrier {
        std::uint32_t site = 0, threads = 0, votes = 0;
    };
    /// Whether the moments of the interval's prints, atomics and faults can be trusted.
    struct IntervalOrder {
        std::array<std::uint32_t, 1024 / warp_size> rounds{}; ///< Warp functions so far, by warp.
        bool has_rounds = false;
        std::uint32_t parted_warps = 0;            ///< Only some of their lanes met, which the moments cannot follow.
        std::optional<std::uint32_t> first_thread; ///< To do something whose order shows.
        std::optional<std::uint32_t> second_site;  ///< Where another thread did so.
    };

    // Blocks and barriers: block_worker.cpp
    void run_block(record::BlockStart start);
    void run_groups();
    void find_shape(record::Picture::Shape& shape);
    void arrive_at_barrier(const Group& group, Barrier& barrier);
    [[gnu::noinline]] void note_missed_barrier();
    /// The result cannot be trusted, so the launch will be undone. `what` is for Decline.
    /// It stays out of line, so that the checks that call it are small enough to be inlined themselves.
    [[gnu::cold, gnu::noinline]] void doubt(const char* what, std::optional<std::uint32_t> site = {});
    /// The same, unless the run is a survey.
    [[gnu::cold, gnu::noinline]] void doubt_order(const char* what, std::optional<std::uint32_t> site = {});
    /// The same, but a survey notes the doubt about that memory.
    [[gnu::cold, gnu::noinline]] void doubt_memory(Space space, const char* what,
                                                   std::optional<std::uint32_t> site = {});
    void tick(Tick kind);
    void end_interval();
    void add_targets();
    void hand_in();
    void hand_in_kept(std::unique_lock<BriefMutex>& lock);
    /// Looks whether the launch must end. The caller holds its mutex.
    void report();

    // Memory: group_accesses.cpp
    void access_lanes(Group& group, OwnTarget& target, std::uint64_t base, std::uint64_t base_stride,
                      std::uint32_t flags, std::uint64_t bytes, LaneMask lanes, std::optional<std::int64_t> stride);
    /// Unless all the lanes are evenly spaced, those of each row may be.
    void access_rows(Group& group, OwnTarget& target, std::uint64_t base, std::uint64_t base_stride,
                     std::uint32_t flags, std::uint64_t bytes, LaneMask lanes);
    /// For a valid access. False, with nothing recorded, if the lanes' elements are not spaced as a record needs.
    bool record_whole(Group& group, OwnTarget& target, std::uint32_t flags, const LaneAccess& access, std::int64_t gap);
    /// The block departs from its model, if it does not repeat this access.
    bool repeats_work(const AccessStep& step) {
        if (!work_.is_following()) return false;
        if (work_.repeats(step)) return true;
        depart_from_model();
        return false;
    }
    /// Comes before any other change to a GroupRecord.
    void depart_from_model();
    void note_use(OwnTarget& target, Shadow::Kind kind);
    void note_work(Group& group, const OwnTarget& target, std::uint32_t flags, LaneMask lanes,
                   std::optional<std::int64_t> stride);
    /// For a valid access. These return the lanes that found their memory unset.
    LaneMask check(Group& group, OwnTarget& target, const LaneAccess& access, std::int64_t gap, bool is_copy);
    LaneMask check_shared(const OwnTarget& target, LaneAccess access, std::int64_t gap, bool is_copy);
    LaneMask accept(const SharedProof::Result& result);
    LaneMask find_unset_global(const OwnTarget& target, LaneAccess access, bool is_copy) const;
    void note_unset_reads(Group& group, const OwnTarget& target, LaneAccess unset, std::int64_t gap);
    void prove_global(OwnMemory& memory, const LaneAccess& access);
    void prove_by_marks(OwnMemory& memory, LaneAccess access);
    /// Returns the lanes that perform it after all, at the places that it leaves in the scratch addresses.
    LaneMask refuse(Group& group, const OwnTarget& target, const LaneAccess& access, FaultKind kind);

    // What must come in the general engine's order: group_events.cpp
    Moment round_of(std::uint32_t thread) const { return moment_at(barriers_, order_.rounds[thread / warp_size]); }
    Moment moment_of(std::uint32_t thread) const { return round_of(thread) + launch_.places[thread]; }
    void note_order_shows(const Group& group, std::uint32_t site, LaneMask lanes);
    void note_fault(Group& group, Fault fault);
    void note_access_fault(Group& group, const OwnTarget& target, const LaneAccess& access, FaultKind kind);
    void follow_atomic_order(const Group& group, OwnMemory& memory, LaneMask lanes, bool found_unset);
    void defer_atomics(const Group& group, const OwnTarget& target, std::uint32_t flags, LaneMask lanes);
    std::size_t first_atomic_of_block() const { return batch_.blocks.empty() ? 0 : batch_.blocks.back().atomics_end; }

    // Warp functions: group_warps.cpp
    /// `lanes` are those of one warp, whose lane 0 is `start` in the group.
    void meet(std::uint32_t site, std::uint32_t flags, std::uint32_t start, std::uint32_t lanes);

    FastLaunch& launch_;
    LaunchRun& run_;
    const KernelTraits& traits_;
    record::BlockStart start_;
    std::vector<Group> groups_;
    BlockRecorder recorder_;
    RepeatedWork work_;
    Batch batch_;
    std::vector<Batch> kept_batches_;
    std::size_t kept_ = 0; ///< How many of those wait to be handed in. The rest are spare.
    AtomicTotals atomic_totals_;
    std::vector<record::GuardSpan> spans_;
    std::vector<OwnTarget> targets_;
    std::map<std::uint32_t, OwnMemory> allocations_;
    std::map<std::uint64_t, OwnMemory> shared_arrays_; ///< By place in shared memory.
    std::vector<AccessWindow> windows_;
    LaneValues scratch_{};
    SharedMemory shared_memory_{run_, shared_margin};
    Frames frames_;
    std::optional<SharedProof> shared_proof_;
    const AccessStep* no_step_ = &no_step;
    MarkClock clock_;

    Barrier released_;
    std::uint32_t barriers_ = 0;  ///< Passed in this block.
    std::uint64_t intervals_ = 1; ///< Counted on across blocks.
    std::uint64_t ticks_ = 0;
    IntervalOrder order_;
    bool sorts_atomics_ = false; ///< The order of this block's deferred ones matters.

    std::uint32_t access_site_ = 0; ///< Of the access being checked.
    std::optional<Doubt> doubt_;
    std::optional<std::uint32_t> block_atomic_site_; ///< Of an atomic of block scope on global memory.
    bool records_, is_abandoned_ = false, blocks_signal_ = false, saw_leftovers_ = false;
    bool doubts_global_ = false, doubts_shared_ = false; ///< For a Survey.
};

/// Null if there is no such hook.
void* find_work_hook(std::string_view name);
void* find_group_hook(std::string_view name);

} // namespace gridlens::cpu
