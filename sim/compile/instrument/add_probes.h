// Adds the probes of sim/device/evidence.h, for mistakes that no single access shows.
#pragma once

#include "sim/compile/instrument/passes.h"

namespace gridlens::ir {

/// Call once pointers no longer pass through variables, and while every local array is still in memory.
void add_probes(Preparation& preparation);

/// Whether one memset or memcpy covers it, as an initialiser does.
bool is_set_whole(const llvm::AllocaInst& local);

} // namespace gridlens::ir
