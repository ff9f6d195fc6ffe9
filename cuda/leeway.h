// Where a GPU and the simulator may rightly give different results for a launch that has no race.
#pragma once

#include "sim/device/plan.h"

#include <set>

namespace llvm {
class Module;
} // namespace llvm

namespace gridlens::gpu {

/// The memory that can depend on a value which CUDA does not fix to the bit.
struct Leeway {
    bool is_everywhere = false; ///< Such a value may decide a branch or an address.
    std::set<std::uint32_t> origins;
};

/// One for each kernel. `module` is DevicePlan::bitcode.
std::vector<Leeway> find_leeway(const llvm::Module& module, const DevicePlan& plan);

} // namespace gridlens::gpu
