// Completes the launch of a bare kernel: whatever the user left out gets a default that agrees with the rest.
#pragma once

#include "sim/device/plan.h"

namespace gridlens::runtime {

struct BarePlan {
    std::uint32_t kernel = 0;
    Dim3 grid, block;
    std::uint64_t shared_bytes = 0;
    std::vector<Argument> arguments; ///< With `spec` and `is_default`.
};

/// A what-if's grid and block leave the data as it is, and the launcher applies them. Throws ArgumentError.
BarePlan plan_bare_launch(const Program& program, const DeviceModule& module, const DevicePlan& code,
                          const Request& request);

} // namespace gridlens::runtime
