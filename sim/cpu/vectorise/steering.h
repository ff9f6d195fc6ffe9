// Finds the memory whose values decide what threads do, and not only what they compute.
#pragma once

#include <llvm/IR/Function.h>

#include <optional>
#include <set>

namespace gridlens::cpu {

/// The origins of the reads that reach a branch, an address or a hook. Nothing if they cannot all be named.
std::optional<std::set<std::uint32_t>> steering_origins(const llvm::Function& thread);

} // namespace gridlens::cpu
