// Dynamic parallelism: runs what a kernel left in the queue of sim/headers/gridlens/child_launch.h.
#pragma once

#include "sim/runtime/launcher.h"

namespace gridlens::runtime {

/// Runs the children of a launch that has just ended, each followed by its own. All count as the parent's effects.
void run_child_launches(Runtime& runtime, std::uint32_t parent, std::uint32_t stream, Effects& effects);

} // namespace gridlens::runtime
