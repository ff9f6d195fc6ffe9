// What the simulator answers for the GPU that it stands for.
#pragma once

#include "sim/describe/gpu_model.h"

#include <optional>

namespace gridlens::cpu {

/// By the number of CUDA's cudaDeviceAttr. Empty for those that are taken to be the same on every model.
std::optional<int> attribute_of(const GpuModel& model, int number);

} // namespace gridlens::cpu
