// Other compilers' IR is a little older or newer than our LLVM's, or is NVVM's. These bring it to ours.
#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace gridlens::ir {

/// Removes the syntax that our LLVM cannot parse, all of which only promises something.
std::string readable_ir(std::string_view text);

void replace_foreign_intrinsics(llvm::Module& module);

} // namespace gridlens::ir
