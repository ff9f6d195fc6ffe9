// Checks and performs the copies and fills of the CUDA runtime, and keeps track of which bytes they set.
#pragma once

#include "sim/runtime/runtime.h"

namespace gridlens::runtime {

/// One side of a copy or a fill.
struct Rows {
    const void* start = nullptr;
    std::size_t argument = 0; ///< Its place in the call, for messages.
    std::size_t pitch = 0, slice_pitch = 0;
};

/// For a call that does not name a stream, which may make the host wait.
inline constexpr std::optional<cudaStream_t> blocking;

void copy_memory(Runtime& runtime, Rows to, Rows from, cudaExtent extent, cudaMemcpyKind kind,
                 std::optional<cudaStream_t> stream);
void fill_memory(Runtime& runtime, Rows to, int value, cudaExtent extent, std::optional<cudaStream_t> stream);

} // namespace gridlens::runtime
