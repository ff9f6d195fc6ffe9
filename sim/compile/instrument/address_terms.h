// Reads an address as a sum of indices times strides: that shows a matrix's width, and what a limit is the length of.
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

/// If the access has the form `buffer[row * width + column]`, notes the width in the buffer's origin.
void note_row_length(Preparation& preparation, const MemoryAccess& access, const Dependence& dependence,
                     const PointerTracer& tracer);

} // namespace gridlens::ir
