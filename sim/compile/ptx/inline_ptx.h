// Turns the PTX of asm statements into ordinary IR, so that both devices run it and its accesses are checked.
//
// A statement is straight-line code over registers, so each register is simply an SSA value, and a predicated
// instruction is a branch around it. A statement is translated whole or not at all: one with an unknown instruction,
// modifier or operand stays as it is, marked with that instruction's name. A GPU still runs it, unchecked, and the
// simulator refuses to launch a kernel that has it.
#pragma once

#include <llvm/IR/Instructions.h>

namespace gridlens::ir {

/// On an atomic whose scope is the block.
inline constexpr const char* block_scope_metadata = "gridlens.block_scope";

void translate_inline_ptx(llvm::Function& function);

/// `exit` can become a return only where it has been inlined into a kernel, so until then it counts as untranslated.
void return_at_exits(llvm::Function& kernel);

void mark_untranslated(llvm::CallInst& statement, llvm::StringRef instruction);
/// The instruction that kept an asm statement from being translated; empty for any other call.
llvm::StringRef untranslated_instruction(const llvm::CallInst& call);

} // namespace gridlens::ir
