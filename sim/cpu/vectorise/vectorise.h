// Rewrites a kernel so that one call runs a whole group of threads, in the lanes of the CPU's vectors.
#pragma once

#include "sim/compile/jit.h"
#include "sim/cpu/vectorise/kernel_traits.h"
#include "sim/device/plan.h"

#include <variant>

namespace gridlens::cpu {

/// A GroupFunction.
inline constexpr const char* group_kernel_symbol = "__gl_group_kernel";

struct VectorisedKernel {
    ir::OwnedModule module;
    KernelTraits traits;
};

/// Why the fast engine leaves a launch to the general one.
struct Decline {
    const char* what = nullptr; ///< For tr(): a phrase that "on line 7" can follow.
    Location where;
};

/// The code works with or without the race proof; `expects_proof` says which of the two it is fastest for.
std::variant<VectorisedKernel, Decline> vectorise(const DevicePlan& plan, std::uint32_t kernel, Dim3 block,
                                                  bool expects_proof);

} // namespace gridlens::cpu
