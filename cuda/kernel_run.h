// Runs one kernel on the GPU, waits for it, and catches what it prints.
#pragma once

#include "cuda/driver.h"
#include "sim/device/device.h"

namespace gridlens::gpu {

struct KernelResult {
    CUresult status = CUDA_SUCCESS;
    bool stopped = false; ///< By the user. The kernel is still running, so nothing more can be asked of the GPU.
    double seconds = 0;
    std::string printed;
};

/// Lets the function have more dynamic shared memory than the usual limit, which the runtime has checked.
void allow_shared_memory(CUfunction function, std::uint64_t bytes);
/// `places` says where each of the function's parameters lies in the request's arguments.
KernelResult run_kernel(CUfunction function, const LaunchRequest& request, std::span<const Range> places, bool prints,
                        RunControl& control);

} // namespace gridlens::gpu
