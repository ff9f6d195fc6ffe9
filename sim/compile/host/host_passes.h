// The changes that make Clang's host module fit to run inside the worker, in the order in which they are made.
#pragma once

#include "sim/compile/jit.h"
#include "sim/compile/translation.h"

namespace llvm {
class Instruction;
}

namespace gridlens::ir {

inline constexpr const char* register_symbol = "__gl_register";
inline constexpr const char* construct_symbol = "__gl_construct";
inline constexpr const char* destruct_symbol = "__gl_destruct";

/// Empty for code that is not the user's.
std::optional<Location> user_location(const llvm::Instruction& instruction, const Translation& translation);

/// Defines the three functions above from the module's lists of constructors and destructors, and hides the rest.
void define_entry_points(llvm::Module& module);
/// One error for each function or variable that is used, and that neither `resolver` nor the process has.
std::vector<Diagnostic> find_undefined(const llvm::Module& module, const Translation& translation,
                                       const Jit::Resolver& resolver);
/// Tells the runtime the user's line before each call that may reach it.
void mark_callers(llvm::Module& module, const Translation& translation);
/// Keeps a beginner's mistakes as they are in an unoptimised build: a crash stays a crash, on its own line.
void keep_mistakes_visible(llvm::Module& module, const Translation& translation);
/// Generated code has thread-local variables of its own kind, so it must ask for those of the C++ library by name.
void look_up_library_thread_locals(llvm::Module& module);

} // namespace gridlens::ir
