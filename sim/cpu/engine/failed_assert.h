// An assert that failed, or a trap, on either engine.
#pragma once

#include "sim/cpu/engine/launch_run.h"

#include <fmt/core.h>

namespace gridlens::cpu {

/// The arguments of __assertfail. A trap has no condition.
struct FailedAssert {
    const char* condition = nullptr;
    const char* file = nullptr;
    std::uint32_t line = 0;
    const char* function = nullptr;
};

/// Gives the launch its error, and the line that a GPU prints for the thread.
inline void tell_failure(LaunchRun& run, const FailedAssert& failed, ThreadId id) {
    constexpr std::size_t most_text = 1 << 16;
    run.error = failed.condition != nullptr ? DeviceError::Assert : DeviceError::LaunchFailure;
    if (failed.condition == nullptr || run.assert_text.size() >= most_text) return;
    const Dim3 block = run.launch.grid.unflatten(id.block), thread = run.launch.block.unflatten(id.thread);
    run.assert_text += fmt::format("{}:{}: {}: block: [{},{},{}], thread: [{},{},{}] Assertion `{}` failed.\n",
                                   failed.file, failed.line, failed.function, block.x, block.y, block.z, thread.x,
                                   thread.y, thread.z, failed.condition);
}

} // namespace gridlens::cpu
