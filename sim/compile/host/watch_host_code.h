// Makes host code tell the runtime of what may overtake unfinished work: its accesses, and its readings of a clock.
#pragma once

#include "sim/compile/translation.h"

#include <llvm/IR/Module.h>

namespace gridlens::ir {

/// Before mark_callers, which gives the hook its line.
void mark_clock_reads(llvm::Module& module);

/// Whether there is anything for watch_accesses to do. Most programs have no memory that both sides can reach.
bool needs_watching(const llvm::Module& module);
/// For optimised code, where variables are in registers and library code has the user's lines. Each access is tested
/// inline against one span of addresses, which is empty while the host has waited for all work.
void watch_accesses(llvm::Module& module, const Translation& translation);

} // namespace gridlens::ir
