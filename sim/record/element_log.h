// Keeps the accesses to the element in focus, out of stories that are too many to keep.
#pragma once

#include "sim/record/launch_memory.h"

namespace gridlens::record {

/// Adds to `launch.element_log`. The request must have an element in focus.
void log_element(const LaunchSetting& setting, const BlockStory& story, Launch& launch);

} // namespace gridlens::record
