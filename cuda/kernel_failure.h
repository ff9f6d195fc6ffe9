// Says what a GPU's error means for the kernel that met it.
#pragma once

#include "cuda/driver.h"
#include "sim/record/launch_memory.h"

namespace gridlens::gpu {

Finding failure_of(const record::LaunchSetting& setting, CUresult status);

} // namespace gridlens::gpu
