// A __host__ __device__ template that calls a host function. nvcc only warns, and on a GPU the call is undefined.
#pragma once

#include "sim/compile/frontend/compile_unit.h"

namespace clang {
class ASTConsumer;
class CodeGenerator;
} // namespace clang

namespace gridlens::ir {

/// For the device side, after the generator. It withdraws Clang's error, and turns each such call that a kernel can
/// reach into a warning and a trap.
std::unique_ptr<clang::ASTConsumer> make_host_call_trapper(clang::CodeGenerator& generator, const SourceStore& store,
                                                           Observations& observations);

} // namespace gridlens::ir
