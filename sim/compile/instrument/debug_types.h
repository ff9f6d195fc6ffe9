// Reads the source's names and types out of debug information.
#pragma once

#include "sim/device/address_pattern.h"
#include "sim/trace/value_type.h"

#include <llvm/IR/DebugInfoMetadata.h>

namespace gridlens::ir {

/// A type with any array dimensions taken off.
struct ArrayShape {
    ValueType element;
    std::vector<LaunchValue> sides; ///< The outermost first; 0 for one that is not given.

    std::vector<LaunchValue> inner_sides() const { return {sides.begin() + (sides.empty() ? 0 : 1), sides.end()}; }
};

struct PointerMember {
    std::string path; ///< Empty for a pointer itself, ".elements" for one in a struct.
    std::uint64_t offset = 0;
    ArrayShape target;
};

ArrayShape shape_of(const llvm::DIType* type);
/// Every data pointer that a value of the type holds.
std::vector<PointerMember> pointers_in(const llvm::DIType* type);
Scalar scalar_of(const llvm::Type& type, bool is_signed = true);

/// The source variable that lives at this address, or null.
const llvm::DILocalVariable* variable_at(llvm::Value& address);

} // namespace gridlens::ir
