// The limits on a program's sizes that nvcc enforces and Clang does not.
#pragma once

#include "sim/device/plan.h"

namespace gridlens::ir {

/// Adds an error for too much static shared memory, too much constant memory, and parameters that are too large.
void check_size_limits(const DeviceCode& code, Program& program);

} // namespace gridlens::ir
