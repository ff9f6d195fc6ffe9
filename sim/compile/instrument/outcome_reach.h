// Finds the work that can follow one outcome of a comparison, through branches, `&&`, `?:` and bool variables.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>

#include <optional>

namespace gridlens::ir {

using InstructionSet = llvm::SmallPtrSet<const llvm::Instruction*, 16>;

struct Reach {
    InstructionSet work;
    bool repeats_loop = false; ///< The comparison's own loop can go round again.
};

/// Follows the code until it comes back to the comparison. Empty if there are too many paths to follow.
std::optional<Reach> reach_of(const llvm::CmpInst& comparison, bool outcome, const InstructionSet& work,
                              const llvm::LoopInfo& loops);

} // namespace gridlens::ir
