// Rewrites a kernel so that one call runs a whole group of threads, in the lanes of the CPU's vectors.
#pragma once

#include "sim/compile/jit.h"
#include "sim/device/plan.h"

#include <variant>

namespace gridlens::cpu {

/// A function `void (GroupContext*, ptr arguments)`.
inline constexpr const char* group_kernel_symbol = "__gl_group_kernel";
inline constexpr const char* group_kernel_passes =
    "function(mem2reg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,correlated-propagation,jump-threading,"
    "loop-mssa(licm),instcombine<no-verify-fixpoint>,simplifycfg,adce)";

/// What running a kernel's atomics in step does to their order.
enum class AtomicUse : std::uint8_t {
    None,
    AnyOrder, ///< They commute, and nothing reads their results.
    OnceEach, ///< A thread makes one at most, so lane order is forward thread order.
    Reordered,
};

struct KernelTraits {
    std::uint32_t lanes = 0;
    AtomicUse atomics = AtomicUse::None;
    bool has_loops = false;
    bool resolves_pointers = false;
    bool has_barriers = false;
    Location first_atomic;
};

struct VectorisedKernel {
    ir::OwnedModule module;
    KernelTraits traits;
};

/// Why the fast engine leaves a launch to the general one.
struct Decline {
    const char* what = nullptr; ///< For tr(): a phrase that "on line 7" can follow.
    Location where;
};

std::variant<VectorisedKernel, Decline> vectorise(const DevicePlan& plan, std::uint32_t kernel, Dim3 block);

} // namespace gridlens::cpu
