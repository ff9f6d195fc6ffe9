// Finds outputs that no thread of a launch reaches. Only the whole program can tell: a later launch may do the rest.
#pragma once

#include "sim/record/guard_reach.h"

#include <map>
#include <span>

namespace gridlens::record {

class GridCoverage {
public:
    /// `spans` is by slot, and `guards` has a bit for each slot that is a guard. Call it once the allocations know of
    /// the writes.
    void note(const LaunchSetting& setting, const Launch& launch, const LaunchMemory& memory,
              std::span<const GuardSpan> spans, std::uint64_t guards);
    /// Call before the allocation forgets what was written to it.
    void settle(const Allocation& allocation);
    std::vector<Finding> finish();

private:
    struct Suspect {
        Finding finding; ///< With no message so far.
        Region region;
        std::string name;
        std::uint64_t elements = 0; ///< That the launch should have covered.
        Shortfall shortfall;
    };

    std::map<std::uint32_t, std::vector<Suspect>> suspects_; ///< By allocation.
    std::vector<Finding> findings_;
};

} // namespace gridlens::record
