// Makes the instrumented NVPTX module into one that a CPU can run, with the meaning that it has on a GPU.
#pragma once

#include "sim/compile/jit.h"
#include "sim/device/plan.h"
#include "sim/trace/dim3.h"

namespace llvm {
class Function;
}

namespace gridlens::cpu {

/// Holds `{ptr, i64 size}` for each read-only global, then `{ptr, 0}` for each function with its address taken, then
/// null.
inline constexpr const char* static_data_symbol = "__gl_static_data";

struct LoweredKernel {
    ir::OwnedModule module;
    std::uint64_t frame_bytes = 0; ///< For ThreadContext::frame.
};

/// Every kernel, with all hooks. The variables are defined here.
ir::OwnedModule lower_for_stories(const DevicePlan& plan);
/// One kernel, without the hooks that only stories need.
LoweredKernel lower_for_speed(const DevicePlan& plan, std::uint32_t kernel);
/// The same with nothing recorded, and with BlockContext::shortcuts.
LoweredKernel lower_for_replay(const DevicePlan& plan, std::uint32_t kernel);
/// The same for blocks of one size that check nothing. Its only hook is `poll`; empty if it would need another.
std::optional<LoweredKernel> lower_bare(const DevicePlan& plan, std::uint32_t kernel, Dim3 block);

/// The first step of `lower_for_speed`, which the vectoriser shares. `stage` is for OwnedModule::stage.
ir::OwnedModule isolate_kernel(const DevicePlan& plan, std::uint32_t kernel, std::string stage);
/// Division never traps, shifts clamp, and conversions saturate, as in PTX.
void keep_gpu_arithmetic(llvm::Function& function);
void replace_gpu_calls(llvm::Function& function);
void export_static_data(llvm::Module& module);

/// Whether the simulator has something to put in place of this function, apart from the maths library.
bool is_replaced_on_cpu(std::string_view name);

} // namespace gridlens::cpu
