// Makes the copy of a program's device code that counts costs, so that a run without them pays nothing.
#pragma once

#include "sim/device/plan.h"

namespace gridlens::cpu {

/// The result's plan has the hooks of cost_plan.h, and their table.
DeviceCode with_count_hooks(const DeviceCode& code);

} // namespace gridlens::cpu
