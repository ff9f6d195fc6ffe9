// Notes what a kernel's code shows of its guards and accesses, so that a finding names only a cause that is there.
#pragma once

#include "sim/compile/instrument/guards.h"

namespace gridlens::ir {

/// Call directly before the accesses are checked: they must get the next sites, in order.
void gather_evidence(Preparation& preparation, llvm::Function& function, const Dependence& dependence,
                     const PointerTracer& tracer, const std::vector<MemoryAccess>& accesses,
                     const std::vector<GuardCandidate>& comparisons);

} // namespace gridlens::ir
