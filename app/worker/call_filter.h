// The system calls that the user's program may make. All others fail with an error, and do not end it.
#pragma once

#include "app/worker/sandbox.h"

namespace gridlens::process {

/// Stands in the filter for the pid of the process that loads it. No real pid is this high.
inline constexpr std::uint32_t own_pid_mark = 0x7fabcdef;

std::vector<sock_filter> build_call_filter(DeviceKind device, bool may_exec);

} // namespace gridlens::process
