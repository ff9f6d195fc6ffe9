// The sizes of the program's own host arrays, where they can be known, so that a copy that overruns one is caught.
#pragma once

#include "sim/runtime/host_process.h"

#include <cstdint>
#include <optional>

namespace gridlens::runtime {

/// malloc, new[] and their kin, and the compiler's note of a variable that is about to be passed to a copy.
std::span<const EntryPoint> host_block_entry_points();

/// The bytes from `start` to the end of its block or variable.
std::optional<std::uint64_t> host_bytes_from(const void* start);
/// A variable's note holds for one call: its stack frame may be gone by the next.
void forget_host_variables();

} // namespace gridlens::runtime
