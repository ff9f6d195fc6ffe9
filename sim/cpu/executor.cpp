#include "sim/cpu/executor.h"

#include "sim/cpu/general/grid_run.h"

namespace gridlens {

std::unique_ptr<LaunchRun> Executor::run(const LaunchSetting& setting, const RunOptions& options) {
    auto run = std::make_unique<LaunchRun>(machine_, setting, options);
    run_thread_by_thread(*run, fibers_);
    return run;
}

std::unique_ptr<LaunchRun> Executor::rerun(const LaunchSetting& setting, const RunOptions& options) {
    return run(setting, options);
}

} // namespace gridlens
