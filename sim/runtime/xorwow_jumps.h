// The table with which the XORWOW generator skips ahead; see sim/headers/gridlens/xorwow.h.
#pragma once

#include "sim/headers/gridlens/xorwow.h"

namespace gridlens::runtime {

class Runtime;

/// Computed at its first use.
const __gridlens_random::__jump_table& xorwow_jumps();
/// Gives the table to the kernels that use it.
void place_xorwow_jumps(Runtime& runtime);

} // namespace gridlens::runtime
