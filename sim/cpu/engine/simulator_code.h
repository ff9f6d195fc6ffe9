// A program's kernels as native code.
#pragma once

#include "sim/compile/jit.h"
#include "sim/cpu/lower/lower_for_cpu.h"
#include "sim/cpu/lower/thread_context.h"
#include "sim/device/plan.h"

#include <set>

namespace gridlens::cpu {

using KernelFunction = void (*)(ThreadContext*, const std::uint8_t* arguments);

struct ThreadKernel {
    KernelFunction function = nullptr;
    std::uint64_t frame_bytes = 0;
};

/// Code that is quick to make is made up front, and better code only for a kernel that turns out to need it.
struct SimulatorCode {
    SimulatorCode(DeviceCode code, ir::Jit::Resolver thread_hooks);

    /// Records stories, and is not optimised.
    ThreadKernel story_kernel(std::uint32_t kernel) const { return story_kernels_[kernel]; }
    ThreadKernel optimised_kernel(std::uint32_t kernel);
    ThreadKernel replay_kernel(std::uint32_t kernel);
    /// See general/bare_blocks.h. Its function is null if the kernel cannot do without hooks.
    ThreadKernel bare_kernel(std::uint32_t kernel, Dim3 block, void* poll_hook);
    bool has_optimised_kernel(std::uint32_t kernel) const { return optimised_kernels_[kernel].function != nullptr; }
    /// Holds the variable's initial value, until a run changes it.
    std::uint8_t* variable(std::uint32_t number) const { return variables_[number]; }

    /// Generates code from a module that lower_for_cpu.h made, and returns one of its functions.
    void* add(ir::OwnedModule module, std::string_view pipeline, ir::Jit::Effort effort, const std::string& function,
              const ir::Jit::Resolver& hooks);

    /// The bytes from this address to the end of the literal or constant table that holds it; 0 if none does.
    std::uint64_t static_bytes_at(std::uint64_t address) const;
    bool is_function(std::uint64_t address) const { return functions_.contains(address); }

    DeviceCode device_code;
    double compile_seconds = 0; ///< So far, so that a launch can leave it out of its own time.

private:
    ThreadKernel optimise(std::uint32_t kernel, const std::function<std::optional<LoweredKernel>()>& lower,
                          const ir::Jit::Resolver& hooks);

    ir::Jit::Resolver thread_hooks_;
    std::vector<std::unique_ptr<ir::Jit>> jits_;
    std::vector<ThreadKernel> story_kernels_, optimised_kernels_, replay_kernels_;
    std::map<std::array<std::uint32_t, 4>, ThreadKernel> bare_kernels_; ///< By kernel and block size.
    std::vector<std::uint8_t*> variables_;
    std::map<std::uint64_t, std::uint64_t> static_data_; ///< From each end to its start.
    std::set<std::uint64_t> functions_;
};

} // namespace gridlens::cpu
