// The error for a launch whose result on the GPU is not the simulator's, although it must be.
#pragma once

#include "cuda/leeway.h"
#include "sim/record/launch_memory.h"

namespace gridlens::gpu {

/// A launch with no race that has run to its end on both devices.
struct TwoResults {
    const record::LaunchSetting& setting;
    const record::LaunchMemory& memory;
    const Launch& launch;
    Device& gpu;
    const std::map<std::uint32_t, Bytes>& simulated; ///< By allocation.
};

std::optional<Finding> find_disagreement(const TwoResults& results, const Leeway& leeway);

} // namespace gridlens::gpu
