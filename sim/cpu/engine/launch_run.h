// One run of one launch on the simulator: its memory, and all that is recorded of it. Either engine fills it in.
#pragma once

#include "sim/cpu/check/handovers.h"
#include "sim/cpu/check/incident_log.h"
#include "sim/cpu/check/snapshot.h"
#include "sim/cpu/engine/cores.h"
#include "sim/cpu/engine/simulated_memory.h"
#include "sim/cpu/engine/simulator_code.h"
#include "sim/cpu/engine/survey.h"
#include "sim/os/stopwatch.h"
#include "sim/record/grid_coverage.h"
#include "sim/record/picture.h"

namespace gridlens::cpu {

/// What a simulator's launches share.
struct Machine {
    SimulatorCode& code;
    RunControl& control;
    SimulatedMemory memory;
    PagePool shadow_pool, snapshot_pool;
    std::vector<double> seconds_in_kernel;
    Cores cores;
};

struct RunOptions {
    Order block_order, thread_order;
    Checks checks = Checks::All;
    Snapshot* snapshot = nullptr;
    bool records = true; ///< False when only the result in memory is wanted.
    std::optional<std::uint64_t> only_block;
    double time_limit = 0; ///< 0 for none. A run that passes it is given up.
    /// Gives up once the first blocks show that the whole would take longer than this; 0 for never. A run that still
    /// tells every story is never given up so.
    double slow_after = 0;
};

/// What a run tracks of an allocation that it may write.
struct Watch {
    AllocationSnapshot* snapshot = nullptr;
    std::optional<Shadow> shadow;
    ByteSet written, contested;
    bool has_atomics = false;
};

/// A Region, laid out for the hooks.
struct Target : record::Region {
    const record::Region* region = nullptr;
    std::int64_t to_storage = 0;     ///< Added to an address, gives where the bytes are.
    std::uint64_t shared_offset = 0; ///< For shared memory, its place in the block's.
    Watch* watch = nullptr;
    bool may_be_unset = false;
    bool gives_elements = false; ///< Its accesses can be a thread's element.
    bool was_read = false, was_written = false;
    ReadSample reads;

    std::int64_t element_of(std::uint64_t at) const { return element_at(static_cast<std::int64_t>(at - address)); }
};

class LaunchRun {
public:
    LaunchRun(Machine& machine, const record::LaunchSetting& setting, RunOptions options);
    LaunchRun(const LaunchRun&) = delete;
    LaunchRun& operator=(const LaunchRun&) = delete;

    Target& target(std::uint32_t origin) { return *targets_[origin]; }
    std::size_t target_count() const { return targets_.size(); }
    /// The origin of an address in global memory, or in a literal.
    std::uint32_t resolve(std::uint64_t address);
    /// The same for any address off the stack, in a block whose shared memory starts at `shared`.
    std::uint32_t resolve(std::uint64_t address, const void* shared) {
        const std::uint64_t offset = address - reinterpret_cast<std::uint64_t>(shared);
        for (const SharedArray& array : shared_arrays_) {
            // Arrays lie apart, so a pointer just past the end of one is still its own.
            if (offset - array.offset <= array.size) return array.origin;
        }
        return resolve(address);
    }

    /// Reports progress now and then. False if the run must end: `ending` or `given_up` then says why.
    bool may_continue(Location running = {}, bool is_waiting = false);
    /// Counts blocks and time afresh, so that a survey's time is not taken for that of a replay's first blocks.
    void restart_progress();
    bool is_cut_short() const { return given_up || ending.has_value(); }
    double seconds() const { return watch_.seconds() - (machine.code.compile_seconds - compile_seconds_at_start_); }

    /// How many it pays to use for so many blocks. `seconds_a_block` is 0 if it is not known.
    std::uint64_t cores_for(std::uint64_t blocks, double seconds_a_block) const;

    /// With no checks, an invalid access does what it would on a GPU. Returns where it lands, or null.
    void* land_unchecked(const record::Region& region, std::uint64_t address, std::uint64_t bytes, bool misaligned);

    std::uint64_t allocate_on_heap(std::uint64_t bytes, Location where);
    /// False if the address is not the start of a live heap allocation.
    bool free_on_heap(std::uint64_t address, Location where);

    /// Completes the launch, and tells the allocations what was written. `order_sentence` is for RaceLog::findings.
    LaunchOutcome finish(record::GridCoverage& coverage, const std::string& order_sentence);

    Machine& machine;
    const record::LaunchSetting& setting;
    const RunOptions options;
    Launch launch;
    record::LaunchMemory memory;
    record::Picture picture;
    std::shared_ptr<record::CostLog> costs; ///< Null unless the run counts them.
    std::vector<std::uint64_t> addresses;   ///< For BlockContext.
    std::vector<record::GuardSpan> guard_spans;
    std::optional<Survey> survey; ///< If there is one, both engines run the launch, the fast one first.

    record::InvalidAccessLog invalid_accesses;
    RaceLog races;
    IncidentLog incidents;
    Handovers handovers;
    bool tracks_races;              ///< Turns false if the budget for that runs out.
    bool blocks_signal = false;     ///< Two blocks met through atomics or a hand-over.
    bool any_order_will_do = false; ///< It is proved that every order of blocks leaves the same result.

    bool saw_leftovers = false; ///< A checked read found shared memory that its block had not set.

    bool tells_every_story = false; ///< Turns false if the stories outgrow their budget.
    std::uint64_t blocks_done = 0;
    std::string printed, assert_text;
    DeviceError error = DeviceError::None;
    std::optional<Ending> ending;
    bool given_up = false;
    double slow_after = options.slow_after;

private:
    struct SharedArray {
        std::uint64_t offset = 0, size = 0;
        std::uint32_t origin = 0;
    };

    /// Its costs and its marks of what was written are those of a whole launch, which did not take place.
    bool is_behind_survey() const { return survey && is_cut_short(); }
    void add_target(std::uint32_t origin);
    Bytes values_of(const Target& target) const;
    void describe_buffer(const Target& target);
    std::vector<Footprint> footprints() const;

    Stopwatch watch_;
    double compile_seconds_at_start_, progress_start_ = 0, next_report_ = 0.25;
    std::deque<Target> target_store_;
    std::vector<Target*> targets_;
    std::vector<SharedArray> shared_arrays_;
    std::map<std::uint32_t, Watch> watches_; ///< By allocation.
    std::vector<Allocation*> freed_;
};

} // namespace gridlens::cpu
