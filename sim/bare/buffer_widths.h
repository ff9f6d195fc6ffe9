// How many elements of each buffer go to one index of a bare kernel: 3 for the `rgb` of `grey[i] = rgb[3 * i]`.
#pragma once

#include "sim/device/plan.h"

namespace gridlens::runtime {

/// By parameter; 1 where the addresses show nothing else.
std::vector<std::uint64_t> buffer_widths(const DevicePlan& plan, std::uint32_t kernel,
                                         const KernelSignature& signature);

} // namespace gridlens::runtime
