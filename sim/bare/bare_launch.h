// Plays the part of `main` for a file that has none: sets up the arguments, launches one kernel and waits for it.
#pragma once

#include "sim/device/plan.h"
#include "sim/runtime/runtime.h"

namespace gridlens::runtime {

/// A bad argument ends the run as CouldNotStart.
void launch_bare_kernel(Runtime& runtime, const DevicePlan& code);

} // namespace gridlens::runtime
