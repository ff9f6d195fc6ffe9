#include "sim/cpu/simulator.h"

#include "sim/cpu/executor.h"
#include "sim/cpu/model_attributes.h"
#include "sim/cpu/order_check.h"
#include "sim/cpu/trial_runs.h"
#include "sim/device/arguments.h"
#include "sim/text/words.h"

#include <malloc.h>

#include <algorithm>
#include <cfenv>
#include <cstring>

namespace gridlens::cpu {
namespace {

/// A GPU does not see the rounding mode that host code has set, nor raise its flags. Helper threads start with this
/// too.
class DefaultArithmetic {
public:
    DefaultArithmetic() {
        std::fegetenv(&of_host_);
        std::fesetenv(FE_DFL_ENV);
    }
    DefaultArithmetic(const DefaultArithmetic&) = delete;
    DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;
    ~DefaultArithmetic() { std::fesetenv(&of_host_); }

private:
    std::fenv_t of_host_{};
};

class Simulator final : public Device {
public:
    Simulator(std::shared_ptr<SimulatorCode> code, const Program& program, const Request& request, RunControl& control)
        : code_(std::move(code)), program_(program), request_(request),
          machine_{*code_, control, SimulatedMemory(request.checks == Checks::None),
                   {},     {},      std::vector<double>(program.kernels.size())},
          executor_(machine_) {}

    std::string name() const override { return "simulator"; }
    std::optional<int> attribute(int number) const override {
        return attribute_of(gpu_model_named(request_.gpu_model), number);
    }
    std::optional<KernelResources> resources(std::uint32_t kernel) const override {
        return KernelResources{static_cast<int>(registers()), 0,
                               static_cast<int>(code_->device_code.module.kernels[kernel].max_threads)};
    }
    std::optional<int> occupancy(std::uint32_t kernel, int threads, std::uint64_t dynamic_shared) const override {
        const std::uint64_t shared = code_->device_code.module.kernels[kernel].static_shared_bytes + dynamic_shared;
        return occupancy_of(gpu_model_named(request_.gpu_model),
                            {static_cast<std::uint64_t>(threads), shared, registers()})
            .blocks;
    }
    std::uint64_t total_memory() const override { return machine_.memory.capacity(); }

    DeviceError allocate(Allocation& allocation) override { return machine_.memory.allocate(allocation); }
    void forget(Allocation& allocation) override {
        coverage_.settle(allocation);
        executor_.forget(allocation);
    }
    void release(Allocation& allocation) override {
        forget(allocation);
        machine_.memory.release(allocation);
    }

    void place_variable(std::uint32_t variable, void* host_address, Allocation& allocation) override {
        const DeviceVariable& described = code_->device_code.module.variables[variable];
        allocation.storage = code_->variable(variable);
        reset_variable(variable, {allocation.storage, described.size});
        if (described.is_managed && host_address != nullptr) {
            allocation.storage =
                static_cast<std::uint8_t*>(std::memcpy(host_address, allocation.storage, described.size));
        }
        allocation.address = reinterpret_cast<std::uint64_t>(allocation.storage);
    }

    void write(Allocation& to, std::uint64_t offset, const void* from, std::uint64_t bytes) override {
        std::memmove(to.storage + offset, from, bytes);
    }
    void read(const Allocation& from, std::uint64_t offset, void* to, std::uint64_t bytes) override {
        std::memmove(to, from.storage + offset, bytes);
    }
    void copy(Allocation& to, std::uint64_t to_offset, const Allocation& from, std::uint64_t from_offset,
              std::uint64_t bytes) override {
        std::memmove(to.storage + to_offset, from.storage + from_offset, bytes);
    }
    void fill(Allocation& to, std::uint64_t offset, std::uint8_t value, std::uint64_t bytes) override {
        std::memset(to.storage + offset, value, bytes);
    }

    void set_limit(int number, std::uint64_t value) override {
        constexpr int stack_size = 0, malloc_heap_size = 2;
        if (number == stack_size) machine_.memory.stack_limit = value;
        if (number == malloc_heap_size) machine_.memory.heap_limit = value;
    }

    LaunchOutcome launch(const LaunchRequest& request, AllocationTable& allocations) override {
        if (const auto& obstacle = code_->device_code.plan->kernels[request.kernel].gpu_only)
            return refuse(request, *obstacle);
        const DefaultArithmetic arithmetic;
        const Stopwatch watch;
        const double compiled_before = code_->compile_seconds;
        LaunchOutcome outcome = run_and_check({program_, code_->device_code, request_, request, allocations});
        outcome.launch.seconds = watch.seconds() - (code_->compile_seconds - compiled_before);
        machine_.seconds_in_kernel[request.kernel] += outcome.launch.seconds;
        machine_.snapshot_pool.trim();
        machine_.shadow_pool.trim();
        return outcome;
    }

    std::vector<Finding> finish(const AllocationTable& /*allocations*/) override { return coverage_.finish(); }

private:
    /// Never those of ptxas: a program must do the same whether or not its costs are counted.
    std::uint32_t registers() const { return request_.registers != 0 ? request_.registers : assumed_thread_registers; }

    /// cudaDeviceReset places every variable again, with its first value.
    void reset_variable(std::uint32_t variable, std::span<std::uint8_t> bytes) {
        const auto [first, is_new] = first_values_.try_emplace(variable);
        if (is_new) {
            first->second.assign(bytes.begin(), std::find_if(bytes.rbegin(), bytes.rend(), std::identity()).base());
        } else {
            std::fill(std::ranges::copy(first->second, bytes.begin()).out, bytes.end(), 0);
        }
    }

    LaunchOutcome refuse(const LaunchRequest& request, const Diagnostic& obstacle) const {
        const std::string message =
            tr("{} cannot run: {}. Write that step in CUDA C++, or run the program on a GPU with --device cuda.",
               program_.kernels[request.kernel].name, obstacle.message);
        return {.launch = {.kernel = request.kernel,
                           .where = request.where,
                           .grid = request.grid,
                           .block = request.block,
                           .shared_bytes = request.shared_bytes,
                           .arguments = describe_arguments(program_, code_->device_code.module, request),
                           .refusal = obstacle.message,
                           .order = {.explanation = tr("The launch did not run.")}},
                .ending = Ending{EndKind::CouldNotStart, 0, obstacle.where.line != 0 ? obstacle.where : request.where,
                                 message}};
    }

    LaunchOutcome run_and_check(const record::LaunchSetting& setting) {
        const LaunchChange* change = setting.launch.change;
        Snapshot snapshot(machine_.snapshot_pool);
        RunOptions options{
            change != nullptr ? change->block_order.value_or(request_.block_order) : request_.block_order,
            request_.thread_order, request_.checks, request_.checks == Checks::All ? &snapshot : nullptr};
        // In a library's scans and sorts each block waits for the one before, which a GPU has always started.
        const bool needs_forward =
            !program_.kernels[setting.launch.kernel].library.empty() && setting.kernel().has_fence;
        if (needs_forward) options.block_order = options.thread_order = {};
        const std::unique_ptr<LaunchRun> run = trials_.probes_find_mistake(setting, options)
                                                   ? trials_.run_with_probes(setting, options)
                                                   : executor_.run(setting, options, snapshot);
        // A kernel that waits for earlier blocks may never end in reverse.
        const double time_limit = 2 + 5 * run->seconds();
        const std::string order_sentence = check_order(*run, [&](const Order& order) {
            const RunOptions quiet{order, options.thread_order, Checks::Bounds, &snapshot, false, {}, time_limit};
            return !needs_forward && !executor_.run(setting, quiet, snapshot)->is_cut_short();
        });
        trials_.check_absent_lanes(*run);
        return run->finish(coverage_, order_sentence);
    }

    std::shared_ptr<SimulatorCode> code_;
    const Program& program_;
    const Request& request_;
    Machine machine_;
    Executor executor_;
    TrialRuns trials_{machine_};
    record::GridCoverage coverage_;
    std::map<std::uint32_t, Bytes> first_values_; ///< Without the zeros at their ends.
};

} // namespace

std::unique_ptr<Device> make_simulator(std::shared_ptr<SimulatorCode> code, const Program& program,
                                       const Request& request, RunControl& control) {
    // Left to itself, malloc hands each launch's records back to the system, and the next pays for fresh pages.
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    return std::make_unique<Simulator>(std::move(code), program, request, control);
}

} // namespace gridlens::cpu
