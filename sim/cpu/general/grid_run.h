// The general engine: it runs any kernel, one thread at a time, and records stories and the witnesses of races.
#pragma once

#include "sim/cpu/general/fiber.h"
#include "sim/cpu/launch_run.h"

namespace gridlens {

/// Whether the launch is small enough, or the user has asked, for every block's story.
bool wants_every_story(const LaunchSetting& setting);

void run_thread_by_thread(LaunchRun& run, FiberPool& fibers);

} // namespace gridlens
