#include "cuda/gpu.h"

#include "cuda/cross_check.h"
#include "cuda/gpu_memory.h"
#include "cuda/kernel_failure.h"
#include "cuda/kernel_run.h"
#include "cuda/recorder.h"
#include "sim/os/stopwatch.h"

#include <algorithm>
#include <cstring>

namespace gridlens::gpu {
namespace {

/// A recording function's frame is several times the plain one's.
constexpr std::uint64_t stack_factor = 8, usual_stack_bytes = 1024;
/// The simulator loses no line, and the GPU should not either.
constexpr std::uint64_t printf_bytes = 64 << 20;

/// An untouched kernel records nothing, so this is all that is known of it.
std::map<std::uint16_t, record::BufferUse> uses_in_code(const record::LaunchSetting& setting,
                                                        const record::LaunchMemory& memory) {
    std::map<std::uint16_t, record::BufferUse> uses;
    for (const OriginUse& use : setting.kernel().origins) uses[memory[use.origin].buffer] = {use.read, use.written};
    return uses;
}

class Gpu final : public Device {
public:
    Gpu(std::shared_ptr<const GpuCode> code, const std::shared_ptr<cpu::SimulatorCode>& simulator,
        const Program& program, const Request& request, RunControl& control)
        : code_(std::move(code)), program_(program), request_(request), control_(control),
          context_(request.device_number), module_(context_, *code_), memory_(code_->records),
          recorder_(context_, module_, *code_),
          cross_check_(*this, code_->leeway, simulator, program, request, control) {
        if (!code_->records) return;
        if (code_->prints) driver().cuCtxSetLimit(CU_LIMIT_PRINTF_FIFO_SIZE, printf_bytes);
        const std::vector<KernelPlan>& kernels = code_->source.plan->kernels;
        if (std::any_of(kernels.begin(), kernels.end(), [](const KernelPlan& kernel) { return kernel.has_calls; })) {
            set_stack_size(usual_stack_bytes);
        }
    }

    std::string name() const override { return context_.name(); }
    std::optional<int> attribute(int number) const override {
        // Some GPUs can reach plain host memory, but the checks refuse it on all.
        const bool is_refused = code_->records && number == CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS;
        return is_refused ? 0 : context_.attribute(number);
    }
    std::uint64_t total_memory() const override { return context_.total_memory(); }
    std::optional<std::uint64_t> free_memory() const override {
        if (!enter()) return std::nullopt;
        return recorder_.room() + memory_.held_bytes();
    }

    std::optional<KernelResources> resources(std::uint32_t kernel) const override {
        if (code_->records || !enter()) return std::nullopt;
        const auto ask = [&](CUfunction_attribute attribute) {
            int value = 0;
            check(driver().cuFuncGetAttribute(&value, attribute, module_.function(kernel, false)),
                  failed_while::loading);
            return value;
        };
        return KernelResources{ask(CU_FUNC_ATTRIBUTE_NUM_REGS), ask(CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
                               ask(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK)};
    }

    std::optional<int> occupancy(std::uint32_t kernel, int threads, std::uint64_t dynamic_shared) const override {
        if (!enter()) return std::nullopt;
        int least = std::numeric_limits<int>::max();
        for (const bool in_detail : {false, code_->records}) {
            int blocks = 0;
            CUfunction function = module_.function(kernel, in_detail);
            allow_shared_memory(function, dynamic_shared);
            driver().cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, dynamic_shared);
            least = std::min(least, blocks);
        }
        return least;
    }

    DeviceError allocate(Allocation& allocation) override {
        if (!enter()) return static_cast<DeviceError>(failure_);
        const DeviceError error = memory_.allocate(allocation);
        if (error != DeviceError::OutOfMemory) return error;
        memory_.release_held();
        recorder_.shrink();
        return memory_.allocate(allocation);
    }
    void forget(Allocation& allocation) override { cross_check_.release(allocation); }
    void release(Allocation& allocation) override {
        forget(allocation);
        if (enter()) memory_.release(allocation);
    }
    void place_variable(std::uint32_t variable, void* host_address, Allocation& allocation) override {
        if (enter()) memory_.place_variable(module_, variable, host_address, allocation);
    }

    void write(Allocation& to, std::uint64_t offset, const void* from, std::uint64_t bytes) override {
        move_bytes(to.address + offset, reinterpret_cast<std::uint64_t>(from), bytes);
    }
    void read(const Allocation& from, std::uint64_t offset, void* to, std::uint64_t bytes) override {
        move_bytes(reinterpret_cast<std::uint64_t>(to), from.address + offset, bytes);
    }
    void copy(Allocation& to, std::uint64_t to_offset, const Allocation& from, std::uint64_t from_offset,
              std::uint64_t bytes) override {
        move_bytes(to.address + to_offset, from.address + from_offset, bytes);
    }
    void fill(Allocation& to, std::uint64_t offset, std::uint8_t value, std::uint64_t bytes) override {
        if (!enter()) return;
        check(driver().cuMemsetD8(to.address + memory_.shift_of(&to) + offset, value, bytes), failed_while::filling);
        check(driver().cuCtxSynchronize(), failed_while::filling);
    }

    void set_limit(int number, std::uint64_t value) override {
        const bool is_printf = number == CU_LIMIT_PRINTF_FIFO_SIZE;
        CUresult result = CUDA_SUCCESS;
        if (enter() && !(is_printf && code_->records && value <= printf_bytes)) {
            result = number == CU_LIMIT_STACK_SIZE ? set_stack_size(value)
                                                   : driver().cuCtxSetLimit(static_cast<CUlimit>(number), value);
        }
        // These two are fixed once used. The runtime refuses that itself, except after a reset, which keeps the
        // context.
        const bool is_fixed = has_launched_ && (is_printf || number == CU_LIMIT_MALLOC_HEAP_SIZE);
        if (result != CUDA_SUCCESS && !is_fixed) throw LimitRefused{static_cast<DeviceError>(result)};
        cross_check_.set_limit(number, value);
    }

    LaunchOutcome launch(const LaunchRequest& request, AllocationTable& allocations) override {
        const Stopwatch watch;
        has_launched_ = true;
        LaunchOutcome outcome = run({program_, code_->source, request_, request, allocations});
        outcome.launch.seconds = watch.seconds();
        return outcome;
    }

    std::vector<Finding> finish(const AllocationTable& allocations) override {
        return cross_check_.finish(allocations);
    }

private:
    /// False once a kernel has failed: the driver then refuses every call, for as long as the process lives.
    bool enter() const {
        context_.enter();
        return failure_ == CUDA_SUCCESS;
    }

    /// A copy that involves no pageable memory may return before it is done.
    void move_bytes(std::uint64_t to, std::uint64_t from, std::uint64_t bytes) const {
        if (bytes == 0 || !enter()) return;
        check(driver().cuMemcpy(to, from, bytes), failed_while::copying);
        check(driver().cuCtxSynchronize(), failed_while::copying);
    }

    /// Every thread that the GPU can hold gets a stack, so the larger sizes may not fit.
    CUresult set_stack_size(std::uint64_t bytes) const {
        for (std::uint64_t factor = code_->records ? stack_factor : 1;; factor /= 2) {
            const CUresult result = driver().cuCtxSetLimit(CU_LIMIT_STACK_SIZE, bytes * factor);
            if (result == CUDA_SUCCESS || factor == 1) return result;
        }
    }

    Bytes values_of(const record::LaunchSetting& setting, const record::Region& region, const Buffer& buffer) const {
        if (region.problem != record::PointerProblem::None || region.address < region.begin) return {};
        Bytes values(record::bytes_to_keep(setting, buffer));
        move_bytes(reinterpret_cast<std::uint64_t>(values.data()), region.address, values.size());
        return values;
    }

    void keep_values_before(const record::LaunchSetting& setting, const record::LaunchMemory& memory,
                            Launch& launch) const {
        for (const OriginUse& use : setting.kernel().origins) {
            const record::Region& region = memory[use.origin];
            if (region.buffer == no_buffer || !region.may_be_written) continue;
            Buffer& buffer = launch.buffers[region.buffer];
            buffer.before = values_of(setting, region, buffer);
        }
    }

    void describe_buffers(const record::LaunchSetting& setting, const record::LaunchMemory& memory,
                          std::map<std::uint16_t, record::BufferUse> uses, Launch& launch) const {
        for (std::uint32_t origin = 0; origin < memory.size(); ++origin) {
            const record::Region& region = memory[origin];
            if (region.buffer == no_buffer) continue;
            Buffer& buffer = launch.buffers[region.buffer];
            record::describe_buffer(buffer, uses[region.buffer], values_of(setting, region, buffer));
        }
    }

    /// False if the kernel did not run to its end; the outcome then says why.
    bool accept(const record::LaunchSetting& setting, const KernelResult& result, LaunchOutcome& outcome) {
        Launch& launch = outcome.launch;
        launch.kernel_seconds = result.seconds;
        launch.finished = !result.stopped && result.status == CUDA_SUCCESS;
        if (launch.finished) return true;
        launch.blocks.clear();
        launch.order.explanation = tr("The launch did not run to its end.");
        if (result.stopped) {
            outcome.ending = {EndKind::Stopped, 0, launch.where};
            return false;
        }
        outcome.error = static_cast<DeviceError>(result.status);
        if (is_lasting(outcome.error)) failure_ = result.status;
        outcome.findings.push_back(failure_of(setting, result.status));
        outcome.printed = without_tags(result.printed);
        return false;
    }

    LaunchOutcome run_untouched(const record::LaunchSetting& setting) {
        LaunchOutcome outcome;
        const record::LaunchMemory memory(setting, outcome.launch);
        keep_values_before(setting, memory, outcome.launch);
        const LaunchRequest request = memory_.as_gpu_sees(setting, memory);
        const std::vector<Range>& places = code_->source.module.kernels[request.kernel].parameters;
        KernelResult result{.status = failure_};
        if (enter())
            result = run_kernel(module_.function(request.kernel, false), request, places, code_->prints, control_);
        if (!accept(setting, result, outcome)) return outcome;
        outcome.printed = std::move(result.printed);
        describe_buffers(setting, memory, uses_in_code(setting, memory), outcome.launch);
        cross_check_.merge(setting, memory, outcome);
        return outcome;
    }

    LaunchOutcome run(const record::LaunchSetting& setting) {
        if (!enter() || !code_->records) return run_untouched(setting);
        LaunchOutcome outcome;
        record::LaunchMemory memory(setting, outcome.launch);
        if (auto endless = cross_check_.run(setting, memory, code_->resolves)) return std::move(*endless);
        keep_values_before(setting, memory, outcome.launch);

        record::Picture picture(setting, memory, outcome.launch);
        OriginMap origins(setting, memory, memory_);
        if (code_->resolves) origins.offer_allocations(module_.literals(), memory_.held_ids());
        const bool in_detail = recorder_.prepare(setting, memory, origins, picture);
        const Range all_arguments;
        KernelResult result{.stopped = true};
        if (!control_.stop) {
            result = run_kernel(module_.function(setting.launch.kernel, in_detail),
                                memory_.as_gpu_sees(setting, memory), {&all_arguments, 1}, code_->prints, control_);
        }
        if (accept(setting, result, outcome)) {
            recorder_.read(setting, origins, picture, result.printed, outcome);
            describe_buffers(setting, memory, recorder_.uses(), outcome.launch);
        }
        if (!result.stopped) cross_check_.merge(setting, memory, outcome);
        return outcome;
    }

    std::shared_ptr<const GpuCode> code_;
    const Program& program_;
    const Request& request_;
    RunControl& control_;
    GpuContext context_;
    LoadedModule module_;
    GpuMemory memory_;
    Recorder recorder_;
    CrossCheck cross_check_;
    CUresult failure_ = CUDA_SUCCESS;
    bool has_launched_ = false;
};

} // namespace

std::unique_ptr<Device> make_gpu(std::shared_ptr<const GpuCode> code,
                                 const std::shared_ptr<cpu::SimulatorCode>& simulator, const Program& program,
                                 const Request& request, RunControl& control) {
    return std::make_unique<Gpu>(std::move(code), simulator, program, request, control);
}

} // namespace gridlens::gpu
