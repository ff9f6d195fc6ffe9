// Finds the comparisons that the user wrote, and among them the guards, by the rule in docs/checks.md.
#pragma once

#include "sim/compile/instrument/accesses.h"

namespace gridlens::ir {

struct GuardCandidate {
    llvm::CmpInst* instruction;
    std::uint32_t site;
    std::optional<std::uint32_t> guard_flags; ///< Set for a candidate guard: the bits of hooks::test.
};

/// Adds the candidates to the function's KernelPlan.
std::vector<GuardCandidate> find_comparisons(Preparation& preparation, llvm::Function& function,
                                             const Dependence& dependence, const std::vector<MemoryAccess>& accesses);
void record_comparison(const GuardCandidate& comparison);

} // namespace gridlens::ir
