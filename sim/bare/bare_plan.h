// Completes the launch of a bare kernel: whatever the user left out gets a default that agrees with the rest.
#pragma once

#include "sim/device/device.h"

namespace gridlens::runtime {

struct BarePlan {
    std::uint32_t kernel = 0;
    Dim3 grid, block;
    std::uint64_t shared_bytes = 0;
    std::vector<Argument> arguments; ///< With `spec` and `is_default`.
};

/// Throws ArgumentError.
BarePlan plan_bare_launch(const Program& program, const DeviceModule& module, const BareLaunch& given);

} // namespace gridlens::runtime
