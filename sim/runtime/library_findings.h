// What a launch of Thrust's or CUB's own kernel has to tell the user.
#pragma once

#include "sim/device/device.h"

namespace gridlens::runtime {

/// Keeps the findings in the user's functors, and moves those that the user's arguments caused to the call. The rest
/// are about how the library works, which is not the user's to mend.
void keep_users_findings(LaunchOutcome& outcome);

} // namespace gridlens::runtime
