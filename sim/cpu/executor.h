// Picks the engine that runs a launch. The result is always that of the order asked for.
#pragma once

#include "sim/cpu/fast/fast_engine.h"
#include "sim/cpu/general/fiber.h"

#include <set>

namespace gridlens::cpu {

class Executor {
public:
    explicit Executor(Machine& machine) : machine_(machine), fast_(machine) {}

    /// `snapshot` undoes an attempt that is given up, whether or not `options` has it too.
    std::unique_ptr<LaunchRun> run(const record::LaunchSetting& setting, const RunOptions& options, Snapshot& snapshot);
    void forget(const Allocation& allocation) { fast_.forget(allocation); }

private:
    std::unique_ptr<LaunchRun> run_general(const record::LaunchSetting& setting, const RunOptions& options);
    std::unique_ptr<LaunchRun> fall_back(const record::LaunchSetting& setting, const RunOptions& options, Decline why);
    /// Declines, with memory as it was, if the fast engine can neither give this launch's true result nor survey it.
    std::variant<std::unique_ptr<LaunchRun>, Decline> try_fast(const record::LaunchSetting& setting, RunOptions options,
                                                               Snapshot& snapshot);
    /// See engine/survey.h. Null, with memory as it was, if the survey does not come to its end.
    std::unique_ptr<LaunchRun> survey_and_replay(const record::LaunchSetting& setting, const RunOptions& options,
                                                 GroupKernel& kernel, Ordering ordering);

    using LaunchSize = std::array<std::uint64_t, 3>; ///< The kernel, the blocks, and the threads of one.

    Machine& machine_;
    FiberPool fibers_;
    FastEngine fast_;
    std::set<LaunchSize> too_long_for_stories_;
};

} // namespace gridlens::cpu
