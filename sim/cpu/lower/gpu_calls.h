// Reads the calls in device code that only a GPU has instructions for.
#pragma once

#include "sim/cpu/lower/thread_context.h"

#include <llvm/IR/Instructions.h>

#include <optional>

namespace gridlens::cpu {

inline constexpr const char* built_in_prefix = "llvm.nvvm.read.ptx.sreg.";

std::optional<BarrierOperation> barrier_operation(llvm::StringRef callee);
std::optional<WarpOperation> warp_operation(llvm::StringRef callee);
/// The site that the hook in front of the instruction gives.
llvm::Value* marked_site(llvm::Instruction& instruction);

} // namespace gridlens::cpu
