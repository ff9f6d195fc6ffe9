#include "sim/runtime/grid_barrier.h"

#include <algorithm>

namespace gridlens::runtime {
namespace {

/// Each file that needs them has its own pair of these variables.
constexpr std::string_view plain_launch_flag = "__is_plain_launch", arrival_counter = "__arrivals";

} // namespace

void allow_grid_barriers(Runtime& runtime, bool allowed) {
    const std::uint32_t is_plain = allowed ? 0 : 1;
    for (const Allocation* variable : runtime.variables()) {
        if (variable->name != plain_launch_flag) continue;
        runtime.device.write(*runtime.allocations.find(variable->address), 0, &is_plain, sizeof is_plain);
    }
}

void explain_refused_grid_barrier(Runtime& runtime, LaunchOutcome& outcome) {
    if (outcome.error != DeviceError::LaunchFailure || outcome.ending) return;
    const auto is_marked = [&](const Allocation* variable) {
        std::uint32_t arrivals = 0;
        if (variable->name == arrival_counter) runtime.device.read(*variable, 0, &arrivals, sizeof arrivals);
        return arrivals % 2 != 0;
    };
    if (std::ranges::none_of(runtime.variables(), is_marked)) return;
    for (Finding& finding : outcome.findings) {
        if (finding.kind != FindingKind::Assert) continue;
        finding.message =
            tr("{} waits for its whole grid, which only a cooperative launch allows. On a GPU this ends the "
               "kernel, and every later CUDA call fails. Launch it with cudaLaunchCooperativeKernel, or "
               "split it into two kernels.",
               runtime.program.kernels.at(outcome.launch.kernel).name);
        finding.related = {launched_here(outcome.launch.where)};
    }
}

} // namespace gridlens::runtime
