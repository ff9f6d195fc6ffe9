// Adds recording and bounds checks to the device side of a program. Both devices start from the result.
#pragma once

#include "sim/compile/translation.h"
#include "sim/device/plan.h"

namespace gridlens::ir {

/// Fills in the kernels and sites of `translation.program`. What no device can run becomes an error diagnostic there.
DeviceCode prepare_device_code(Translation& translation);

} // namespace gridlens::ir
