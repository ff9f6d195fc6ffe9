// The hooks by which instrumented host code tells of its accesses and of reading a clock.
#pragma once

#include "sim/runtime/host_process.h"
#include "sim/trace/launch.h"

namespace gridlens::runtime {

std::span<const EntryPoint> host_watch_entry_points();

/// From now on, host code reports its writes to these addresses, and with `reads_too` its reads.
void watch_host_accesses(Range addresses, bool reads_too);
void stop_watching_host_accesses();
/// Host code reports the next element of any array that it reads.
void watch_next_element_read();

} // namespace gridlens::runtime
