// Further runs of a launch on the general engine, for two checks that the launch's own run cannot make.
#pragma once

#include "sim/cpu/engine/launch_run.h"
#include "sim/cpu/general/fiber.h"

#include <set>

namespace gridlens::cpu {

/// A trial leaves memory as it found it, and is not made unless all checks are on.
class TrialRuns {
public:
    explicit TrialRuns(Machine& machine) : machine_(machine) {}

    /// The fast engine has no probes. What they find is nearly always in every block, so the first block of a kernel's
    /// first launch is tried.
    bool probes_find_mistake(const record::LaunchSetting& setting, const RunOptions& options);
    /// The launch itself, after that has found one.
    std::unique_ptr<LaunchRun> run_with_probes(const record::LaunchSetting& setting, const RunOptions& options);

    /// Most values that a shuffle takes from absent lanes are dropped, as in the upper lanes of a reduction. So this
    /// runs the launch again with others in their place, and confirms the incident if memory or the output changes.
    void check_absent_lanes(LaunchRun& run);

private:
    Machine& machine_;
    FiberPool fibers_;
    std::set<std::uint32_t> probed_;           ///< Kernels.
    std::map<std::uint32_t, int> lane_checks_; ///< By kernel.
};

} // namespace gridlens::cpu
