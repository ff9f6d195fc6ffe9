// Replaces struct values, which functions that return a struct leave behind, by their fields. Only those fit a lane,
// and only through those can a pointer or an index be followed.
#pragma once

#include <llvm/IR/Function.h>

namespace gridlens::ir {

void split_structs(llvm::Function& function);

} // namespace gridlens::ir
