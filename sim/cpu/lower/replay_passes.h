// The passes that make a kernel for a replay: see general/replay.h.
#pragma once

#include "sim/device/plan.h"
#include "sim/trace/dim3.h"

#include <llvm/IR/Function.h>

namespace gridlens::cpu {

/// Erases the hooks of guards, steps and costs, which the survey has recorded.
void drop_records(llvm::Function& function);
/// Lets each access go round its hook, by BlockContext::shortcuts.
void add_shortcuts(llvm::Function& function);
/// The same for a block that checks nothing, and so needs no hook.
void take_shortcuts(llvm::Function& function, const DevicePlan& plan);
/// So that a loop over the block's size can be unrolled.
void fix_block_size(llvm::Function& function, Dim3 block);
/// Ends the thread if a poll leaves it no fuel.
void return_when_told(llvm::Function& function);

/// Gives each loop a copy with no hook in it.
inline constexpr const char* unswitch_passes =
    "function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch<nontrivial>),simplifycfg,loop(indvars,loop-unroll-full))";

} // namespace gridlens::cpu
