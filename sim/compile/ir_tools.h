// Small pieces of IR editing that the front end, the passes and both devices' lowerings share.
#pragma once

#include "sim/trace/program.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include <vector>

namespace gridlens::ir {

/// NVPTX's address spaces.
inline constexpr unsigned global_space = 1, shared_space = 3, constant_space = 4;

/// Calls a function by name, and declares it if need be.
llvm::CallInst* call_named(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> arguments);

/// The name of the function that a value is a direct call of; else empty.
llvm::StringRef callee_name(const llvm::Value* value);

/// The user's line that an instruction came from, which outlasts the debug information. It has no column.
Location source_line(const llvm::Instruction& instruction);
void set_source_line(llvm::Instruction& instruction, Location where);

/// A value's first 64 bits.
llvm::Value* to_bits(llvm::IRBuilder<>& builder, llvm::Value* value, bool is_signed = false);

/// Erases every call of a function whose result, if it has one, is unused.
void erase_calls(llvm::Module& module, llvm::StringRef name);

/// Replaces a global, in each function that uses it, by a generic pointer computed at that function's entry.
void replace_global_uses(llvm::GlobalVariable& global, llvm::function_ref<llvm::Value*(llvm::IRBuilder<>&)> compute);

/// A list that stays valid while the function is edited.
template <class Kind = llvm::Instruction>
std::vector<Kind*> instructions_of(llvm::Function& function) {
    std::vector<Kind*> found;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
        if (auto* match = llvm::dyn_cast<Kind>(&instruction)) found.push_back(match);
    }
    return found;
}

} // namespace gridlens::ir
