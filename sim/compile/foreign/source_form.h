// Puts back the shapes that the passes expect of source code, where a language's compiler has already changed them.
#pragma once

#include <llvm/IR/Function.h>

namespace gridlens::ir {

/// Makes `a and b` skip `b` again, so that each is a guard of its own, and a story has only the tests that were made.
void restore_short_circuits(llvm::Function& function);

/// Loads each field of a struct parameter by itself, so that a tensor's pointer is seen to be that parameter.
void load_parameter_fields(llvm::Function& function);

} // namespace gridlens::ir
