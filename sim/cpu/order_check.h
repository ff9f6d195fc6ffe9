// Says whether the order of a launch's blocks matters, and where it does, runs the launch again to show how.
#pragma once

#include "sim/cpu/engine/launch_run.h"

namespace gridlens::cpu {

/// Runs the launch from memory as it is, recording nothing. False if that was given up.
using Rerun = std::function<bool(const Order& block_order)>;

/// Sets `run.launch.order`, and leaves memory as `run` left it. Returns the sentence on what the two orders leave.
std::string check_order(LaunchRun& run, const Rerun& rerun);

} // namespace gridlens::cpu
