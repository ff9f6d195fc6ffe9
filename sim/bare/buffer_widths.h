// How many elements of each buffer go to one index of a bare kernel: 3 for the `rgb` of `grey[i] = rgb[3 * i]`.
#pragma once

#include "sim/device/plan.h"

namespace gridlens::runtime {

struct BufferWidth {
    std::uint64_t elements = 1;
    std::optional<std::size_t> row_parameter; ///< The `n` of `a[i * n + k]`.
};

/// By parameter.
std::vector<BufferWidth> buffer_widths(const DevicePlan& plan, std::uint32_t kernel, const KernelSignature& signature);

} // namespace gridlens::runtime
