// Fuses `a * b + c` for half and bfloat16. Their arithmetic is in headers/gridlens/small_float.h, which asks through
// two calls whether a term of a sum is a product.
#pragma once

#include <string>

namespace llvm {
class Module;
}

namespace gridlens::ir {

/// Answers those calls, in code that is inlined and whose variables are in registers.
void fuse_small_floats(llvm::Module& module);
bool has_small_floats(const llvm::Module& module);
/// Answers them in code as Clang made it.
std::string with_small_floats_fused(const std::string& bitcode);

} // namespace gridlens::ir
