// Adds recording and bounds checks to the device side of a program. Both devices start from the result.
#pragma once

#include "sim/compile/frontend/translate.h"
#include "sim/runtime/device.h"

#include <memory>

namespace gridlens {

struct DevicePlan;

struct DeviceCode {
    DeviceModule module;
    std::shared_ptr<const DevicePlan> plan;
};

/// Fills in the kernels and sites of `translation.program`. What no device can run becomes an error diagnostic there.
DeviceCode prepare_device_code(Translation& translation);

} // namespace gridlens
