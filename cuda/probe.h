// Finds out whether a GPU can be used, and if not, why.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridlens::gpu {

struct GpuProbe {
    std::vector<std::string> names; ///< Empty if no GPU can be used; then `problem` and `next_step` are set.
    std::string problem, next_step;
    bool built_with_toolkit = false;
    std::string driver;    ///< The CUDA version that the driver supports, "13.0"; empty without a driver.
    std::string libdevice; ///< The path of the toolkit's maths library; empty if none was found.
};

/// Opens the driver, after which a process must not fork to run a program.
GpuProbe probe_cuda();
/// Likewise. 75 for compute capability 7.5, and 0 if that GPU does not answer.
int probe_architecture(std::uint32_t gpu_number);

} // namespace gridlens::gpu
