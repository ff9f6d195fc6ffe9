// Changes Clang's IR where it would give another result than nvcc's. Every way of running a program starts from this.
#pragma once

#include "sim/compile/frontend/toolchain.h"

namespace llvm {
class Module;
}

namespace gridlens::ir {

/// `int least = INFINITY` is INT_MAX with nvcc and g++, and poison with Clang. So Clang is asked for conversions that
/// saturate. This works out those of constants, and makes the rest plain again.
void settle_conversions(llvm::Module& module, Side side);

/// Clang copies `float* tiles[] = {a, b}` from a constant, but a __shared__ or __device__ array has no address until a
/// kernel runs. Each function that uses such a constant builds its own.
void build_address_lists_locally(llvm::Module& module);

} // namespace gridlens::ir
