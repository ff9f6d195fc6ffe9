// The pointers that the host code computed a launch's arguments from: `part`, for `part - first`.
#pragma once

#include "sim/runtime/host_process.h"
#include "sim/trace/launch.h"

#include <map>

namespace gridlens::runtime {

/// The compiler's notes, made before each call that leads to a launch.
std::span<const EntryPoint> pointer_base_entry_points();

/// Uses up this thread's notes. Gives LaunchRequest::bases for these arguments.
std::map<std::uint64_t, std::uint64_t> take_pointer_bases(const Bytes& arguments, std::span<const Range> parameters);

} // namespace gridlens::runtime
