// Replaces struct values, which functions that return a struct leave behind, by their fields. Only those fit a lane.
#pragma once

#include <llvm/IR/Function.h>

namespace gridlens::cpu {

void split_structs(llvm::Function& function);

} // namespace gridlens::cpu
