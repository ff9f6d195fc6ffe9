// Other compilers' IR is a little older or newer than our LLVM's, or is NVVM's. These bring it to ours.
#pragma once

#include <llvm/IR/Module.h>

#include <string>

namespace gridlens::ir {

/// Removes what our LLVM would refuse, all of which only promises something.
std::string readable_ir(std::string_view text);

/// IR for the functions of libdevice that have one right answer, which our headers write as LLVM's own operations.
std::string exact_maths();

void replace_foreign_intrinsics(llvm::Module& module);

} // namespace gridlens::ir
