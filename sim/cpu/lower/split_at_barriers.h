// Makes a thread's function, or a group's, return at each barrier, and go on from there when it is called again.
#pragma once

#include <llvm/IR/Function.h>

namespace gridlens::cpu {

/// `void ()`: stands where the function is to be split.
inline constexpr const char* pause_marker = "__gl_pause";

/// Moves the local variables, and the values that outlive a barrier, to ThreadContext::frame. Returns its size.
std::uint64_t split_at_barriers(llvm::Function& function);

} // namespace gridlens::cpu
