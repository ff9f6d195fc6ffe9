// Finds the comparisons that the user wrote, and among them the guards, by the rule in docs/checks.md.
#pragma once

#include "sim/compile/instrument/accesses.h"

namespace gridlens {

struct Comparison {
    llvm::CmpInst* instruction;
    std::uint32_t site;
    std::optional<std::uint32_t> guard_shape; ///< Set for a candidate guard: the bits of hooks::test.
};

/// Adds the candidates to the function's KernelPlan.
std::vector<Comparison> find_comparisons(Preparation& preparation, llvm::Function& function,
                                         const Dependence& dependence, const std::vector<Access>& accesses);
void record_comparison(const Comparison& comparison);

} // namespace gridlens
