// Reads an address as a sum of indices times strides: that shows what a limit is the length of.
#pragma once

#include "sim/compile/instrument/accesses.h"

namespace gridlens::ir {

struct Term {
    llvm::Value* index;
    std::int64_t stride; ///< In bytes.
};

/// Sums and constant factors are taken apart, except that `whole` stays one term.
std::vector<Term> terms_of(const MemoryAccess& access, const llvm::Value* whole);

/// Whether two values are computed in the same way from the same things, apart from their width.
bool same_value(const llvm::Value* one, const llvm::Value* other);

} // namespace gridlens::ir
