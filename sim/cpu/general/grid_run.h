// The general engine: it runs any kernel, one thread at a time, and records stories and the witnesses of races.
#pragma once

#include "sim/cpu/engine/launch_run.h"
#include "sim/cpu/general/fiber.h"

namespace gridlens::cpu {

void run_thread_by_thread(LaunchRun& run, FiberPool& fibers);

} // namespace gridlens::cpu
