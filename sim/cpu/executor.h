// Picks the engine that runs a launch.
#pragma once

#include "sim/cpu/general/fiber.h"
#include "sim/cpu/launch_run.h"

namespace gridlens {

class Executor {
public:
    explicit Executor(Machine& machine) : machine_(machine) {}

    std::unique_ptr<LaunchRun> run(const LaunchSetting& setting, const RunOptions& options);
    /// Runs the latest launch again.
    std::unique_ptr<LaunchRun> rerun(const LaunchSetting& setting, const RunOptions& options);

private:
    Machine& machine_;
    FiberPool fibers_;
};

} // namespace gridlens
