// Tells the runtime which pointer each pointer argument of a launch was computed from.
#pragma once

#include <llvm/IR/Module.h>

namespace gridlens::ir {

/// For unoptimised code, whose variables are still in memory.
void pass_pointer_bases(llvm::Module& module);

} // namespace gridlens::ir
