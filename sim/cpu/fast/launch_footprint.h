// What a launch's cores did with global memory, and whether two of them met there.
//
// If no core used a location that another wrote, each saw just what it would have seen alone. So the result is that of
// any order of blocks, and the marks, which the cores share, were exact wherever they mattered.
#pragma once

#include "sim/cpu/engine/launch_run.h"
#include "sim/cpu/fast/location_set.h"
#include "sim/cpu/fast/race_proof.h"
#include "sim/os/brief_mutex.h"

namespace gridlens::cpu {

struct UsedLocations {
    UsedLocations() = default;
    UsedLocations(std::uint64_t bytes, int shift)
        : written(bytes, shift), contested(bytes, shift), read(bytes, shift) {}

    LocationSet written, contested;
    LocationSet read; ///< Kept only on several cores.
};

/// What the cores that have finished used of one allocation. They may all add to it at once.
class AllUsed {
public:
    AllUsed(std::uint64_t bytes, int shift);

    /// Takes what one core used. False if it met another.
    bool add(UsedLocations& used);
    void tell(Watch& watch) const;

private:
    UsedLocations all_;
    std::array<BriefMutex, 64> mutexes_; ///< Each for every 64th page.
};

/// How a launch treats one allocation.
struct AllocationPlan {
    MemoryUse use; ///< Under all its names.
    Watch* watch = nullptr;
    AllUsed* used = nullptr; ///< Null unless it is watched.
    /// Null if it is watched but only written: a second write to a location is then a doubt, whoever makes it.
    const Marks* marks = nullptr;
    std::optional<Range> set_range; ///< The bytes that were set before the launch, if they are one range.
};

class LaunchFootprint {
public:
    /// `store` is null if the threads may race.
    LaunchFootprint(LaunchRun& run, const KernelTraits& traits, MarkStore* store, bool expects_single_writes)
        : run_(run), traits_(traits), store_(store), expects_single_writes_(expects_single_writes) {}

    /// For a target that has an allocation.
    const AllocationPlan& plan_for(const Target& target);
    /// What the kernel can do through the origins that pass the test.
    MemoryUse use_where(const std::function<bool(const Target&)>& test) const;

    /// Tells the launch what was written.
    void finish();

private:
    LaunchRun& run_;
    const KernelTraits& traits_;
    MarkStore* store_;
    bool expects_single_writes_;
    std::map<std::uint32_t, AllocationPlan> plans_;
    std::map<std::uint32_t, AllUsed> used_;
};

} // namespace gridlens::cpu
