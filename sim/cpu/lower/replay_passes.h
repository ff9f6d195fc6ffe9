// The passes that make a kernel for a replay: see general/replay.h.
#pragma once

#include <llvm/IR/Function.h>

namespace gridlens::cpu {

/// Erases the hooks of guards, steps and costs, which the survey has recorded.
void drop_records(llvm::Function& function);
/// Lets each access go round its hook, by BlockContext::shortcuts.
void add_shortcuts(llvm::Function& function);

/// Gives each loop a copy with no hook in it.
inline constexpr const char* unswitch_passes =
    "function(early-cse,instcombine<no-verify-fixpoint>,simplifycfg,"
    "loop-mssa(loop-rotate,licm,simple-loop-unswitch<nontrivial>),simplifycfg,loop(indvars,loop-unroll-full))";

} // namespace gridlens::cpu
