// Checks a launch against the device's limits, and explains one that breaks them.
#pragma once

#include "sim/describe/call_text.h"
#include "sim/device/device.h"
#include "sim/headers/driver_types.h"

namespace gridlens::runtime {

struct Refusal {
    std::string limit;  ///< "a block may have at most 1,024 threads, and this one has 1,600 (40 x 40)"
    std::string advice; ///< The likely cause and the fix.
    cudaError_t code = cudaErrorInvalidValue;
};

/// `dynamic_shared_limit` is what cudaFuncSetAttribute has allowed. `written` is asked for only to explain.
std::optional<Refusal> check_limits(const Program& program, const LaunchRequest& launch, const KernelSignature& kernel,
                                    const Device& device, std::uint64_t dynamic_shared_limit,
                                    const std::function<CallText()>& written);

} // namespace gridlens::runtime
