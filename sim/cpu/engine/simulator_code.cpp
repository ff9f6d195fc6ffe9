#include "sim/cpu/engine/simulator_code.h"

#include "sim/cpu/math/device_math.h"
#include "sim/os/stopwatch.h"

namespace gridlens::cpu {

SimulatorCode::SimulatorCode(DeviceCode code, ir::Jit::Resolver thread_hooks)
    : device_code(std::move(code)), thread_hooks_(std::move(thread_hooks)) {
    const DevicePlan& plan = *device_code.plan;
    add(lower_for_stories(plan), "function(early-cse,lower-atomic)", ir::Jit::Effort::Quick, static_data_symbol,
        thread_hooks_);
    for (const KernelPlan& kernel : plan.kernels) {
        story_kernels_.push_back({reinterpret_cast<KernelFunction>(jits_.front()->address_of(kernel.body))});
    }
    optimised_kernels_.resize(plan.kernels.size());
    replay_kernels_.resize(plan.kernels.size());
    for (const DeviceVariable& variable : device_code.module.variables) {
        variables_.push_back(static_cast<std::uint8_t*>(jits_.front()->address_of(variable.symbol)));
    }
}

void* SimulatorCode::add(ir::OwnedModule module, std::string_view pipeline, ir::Jit::Effort effort,
                         const std::string& function, const ir::Jit::Resolver& hooks) {
    const ir::Jit& jit =
        *jits_.emplace_back(std::make_unique<ir::Jit>(std::move(module), pipeline, effort, [&](std::string_view name) {
            return name.starts_with("__nv_") ? find_device_math(name) : hooks(name);
        }));
    struct Entry {
        std::uint64_t address, size;
    };
    for (const auto* entry = static_cast<const Entry*>(jit.address_of(static_data_symbol)); entry->address != 0;
         ++entry) {
        if (entry->size == 0) {
            functions_.insert(entry->address);
        } else {
            static_data_[entry->address + entry->size] = entry->address;
        }
    }
    return jit.address_of(function);
}

ThreadKernel SimulatorCode::optimise(std::uint32_t kernel, const std::function<std::optional<LoweredKernel>()>& lower,
                                     const ir::Jit::Resolver& hooks) {
    const Stopwatch watch;
    ThreadKernel made;
    if (std::optional<LoweredKernel> lowered = lower()) {
        void* function = add(std::move(lowered->module),
                             "function(lower-atomic,early-cse,simplifycfg,instcombine<no-verify-fixpoint>)",
                             ir::Jit::Effort::Full, device_code.plan->kernels[kernel].body, hooks);
        made = {reinterpret_cast<KernelFunction>(function), lowered->frame_bytes};
    }
    compile_seconds += watch.seconds();
    return made;
}

ThreadKernel SimulatorCode::optimised_kernel(std::uint32_t kernel) {
    ThreadKernel& known = optimised_kernels_[kernel];
    if (known.function == nullptr)
        known = optimise(kernel, [&] { return lower_for_speed(*device_code.plan, kernel); }, thread_hooks_);
    return known;
}

ThreadKernel SimulatorCode::replay_kernel(std::uint32_t kernel) {
    ThreadKernel& known = replay_kernels_[kernel];
    if (known.function == nullptr)
        known = optimise(kernel, [&] { return lower_for_replay(*device_code.plan, kernel); }, thread_hooks_);
    return known;
}

ThreadKernel SimulatorCode::bare_kernel(std::uint32_t kernel, Dim3 block, void* poll_hook) {
    const auto [known, is_new] = bare_kernels_.try_emplace({kernel, block.x, block.y, block.z});
    if (is_new) {
        known->second = optimise(
            kernel, [&] { return lower_bare(*device_code.plan, kernel, block); },
            [poll_hook](std::string_view name) { return name == cpu_hooks::poll ? poll_hook : nullptr; });
    }
    return known->second;
}

std::uint64_t SimulatorCode::static_bytes_at(std::uint64_t address) const {
    const auto found = static_data_.upper_bound(address);
    return found != static_data_.end() && found->second <= address ? found->first - address : 0;
}

} // namespace gridlens::cpu
