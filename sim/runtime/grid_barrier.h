// The host's half of grid.sync(), which only a cooperative launch may call. cooperative_groups.h has the other.
#pragma once

#include "sim/runtime/runtime.h"

namespace gridlens::runtime {

/// Tells the next kernel whether it may wait for its whole grid. One that does so unasked traps, as with nvcc.
void allow_grid_barriers(Runtime& runtime, bool allowed);
/// Gives the cause to the findings of such a trap.
void explain_refused_grid_barrier(Runtime& runtime, LaunchOutcome& outcome);

} // namespace gridlens::runtime
