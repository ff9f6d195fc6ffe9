// Writes seeded CUDA programs whose kernels have no race, so that every device must print the same.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridlens::testing {

enum class KernelBody : std::uint8_t {
    Short,      ///< No loop, no barrier and few accesses.
    Scatter,    ///< Likewise, and no two warps touch the same pattern of elements.
    Barriers,   ///< Loops of barriers, divergent branches, shared memory and atomics, which the fast engine takes.
    Warps,      ///< Shuffles, votes and counting barriers too.
    Long,       ///< As Barriers, with more steps than a thread can mark.
    ManyBuffers ///< As Barriers, with more buffers than a thread can mark.
};

struct GeneratedLaunch {
    KernelBody body = KernelBody::Barriers;
    std::uint32_t blocks = 1, block_threads = 32, rounds = 1;
    std::uint32_t times = 1; ///< Each on fresh buffers, and with a line of its own.
};

/// A kernel for each launch, and a `main` that prints a line with the checksum of each one's results.
std::string generate_program(std::uint32_t seed, const std::vector<GeneratedLaunch>& launches);

} // namespace gridlens::testing
