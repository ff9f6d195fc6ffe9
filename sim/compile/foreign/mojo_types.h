// Reads the types in Mojo's debug information.
#pragma once

#include "sim/trace/value_type.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace gridlens::ir {

std::string mojo_name(Scalar scalar);
/// To the debugger, every number is a vector of one lane, and every type has a name some kilobytes long.
ValueType plain_type(const llvm::DIType* type);
/// What the type's first bytes point to, if they are a pointer, as a tensor's are.
const llvm::DIType* pointee_at_start(const llvm::DIType* type);
/// Of a tensor whose layout is known when it is compiled, and is row-major with no gaps. Else empty.
std::vector<std::uint64_t> tensor_sides(const llvm::DIType* type);

} // namespace gridlens::ir
