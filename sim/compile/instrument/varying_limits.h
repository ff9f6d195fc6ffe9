// Recognises a limit that differs from thread to thread and still stands for the end of the data.
#pragma once

#include "sim/compile/instrument/dependence.h"

namespace gridlens::ir {

/// Whether `limit` is a clamp such as `min(start + 4, n)`, or what is left, as in `n - base`.
/// `of_index` is what the other side of the comparison depends on.
bool is_end_of_data(const llvm::Value* limit, unsigned of_index, const Dependence& dependence);

} // namespace gridlens::ir
