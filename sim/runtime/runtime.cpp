#include "sim/runtime/runtime.h"

#include "sim/runtime/naming.h"
#include "sim/runtime/what_ifs.h"
#include "sim/runtime/xorwow_jumps.h"
#include "sim/text/words.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace gridlens::runtime {
namespace {

/// Past this, held text is printed early, so that a kernel that prints without end meets the limit on output.
constexpr std::uint64_t most_held_bytes = 64 << 20;

Runtime* running = nullptr;
thread_local Location calling_line;
thread_local cudaError_t thread_error = cudaSuccess;

/// Gives a variable a value until the end of a scope.
template <class Value>
class Restoring {
public:
    Restoring(Value& variable, Value value) : variable_(variable), old_(std::exchange(variable, value)) {}
    Restoring(const Restoring&) = delete;
    Restoring& operator=(const Restoring&) = delete;
    ~Restoring() { variable_ = old_; }

private:
    Value& variable_;
    Value old_;
};

} // namespace

Runtime::Runtime(const Program& program, const DeviceModule& module, const Request& request, Device& device,
                 TraceSink& sink, RunControl& control)
    : program(program), module(module), request(request), device(device), sink(sink), control(control),
      shadows_(module.variables.size()) {
    running = this;
}

Runtime::~Runtime() {
    running = nullptr;
}

Runtime* Runtime::current() {
    return running;
}

Location& Runtime::caller() {
    return calling_line;
}

cudaError_t Runtime::serve(const char* name, const std::function<void()>& body) {
    const std::lock_guard lock(mutex);
    const Restoring outer_call(call_name_, name);
    call_start_ = timeline.now();
    try {
        body();
        return cudaSuccess;
    } catch (const ApiFailure& failure) {
        return fail(failure);
    } catch (const std::runtime_error& error) {
        abandon({.kind = EndKind::Crashed, .where = caller(), .message = error.what()});
    }
}

void Runtime::act_as(const char* name, Location where, const std::function<void()>& body) {
    const Restoring outer_call(call_name_, name);
    const Restoring outer_line(calling_line, where);
    body();
}

cudaError_t Runtime::fail(const ApiFailure& failure) {
    has_failed_call_ = true;
    thread_error = failure.code;
    if (failure.reason.empty()) return failure.code;
    Finding finding{.kind = FindingKind::ApiError, .severity = Severity::Warning, .where = caller(), .count = 1};
    const char *name = cudaGetErrorName(failure.code), *text = cudaGetErrorString(failure.code);
    finding.message = std::string_view(call_name_) == chevron_launch
                          ? tr("The launch failed with {} ({}). {}", name, text, failure.reason)
                          : tr("{} failed with {} ({}). {}", call_name_, name, text, failure.reason);
    if (failure.related.where.line != 0) finding.related.push_back(failure.related);
    report(std::move(finding));
    return failure.code;
}

cudaError_t Runtime::last_error(bool clear) {
    return clear ? std::exchange(thread_error, cudaSuccess) : thread_error;
}

void Runtime::add_step(StepKind kind, std::uint64_t bytes, std::uint32_t stream, bool blocks_host,
                       std::vector<std::uint32_t> after) {
    timeline.add({.kind = kind,
                  .where = caller(),
                  .text = call_name_,
                  .bytes = bytes,
                  .stream = stream,
                  .blocks_host = blocks_host,
                  .start = call_start_,
                  .after = std::move(after)});
}

void Runtime::report(Finding finding) {
    name_what_ifs(request, finding);
    if (finding.launch && !launcher.is_in_trace(*finding.launch)) {
        finding.launch.reset();
        finding.threads.clear();
        finding.elements.clear();
    }
    if (add_finding(reported_, {.kind = finding.kind, .severity = finding.severity, .where = finding.where})) {
        sink.add_finding(std::move(finding));
    }
}

bool Runtime::has_reported(FindingKind kind, Severity severity, Location where) const {
    return std::ranges::any_of(reported_, [&](const Finding& known) {
        return known.kind == kind && known.severity >= severity && on_same_line(known.where, where);
    });
}

void Runtime::note(const std::string& text) {
    if (notes_.insert(text).second) sink.add_note(text);
}

void Runtime::require_device() const {
    require(!is_in_host_function(),
            tr_later("A host function that a stream calls may not call CUDA. Put the call in the stream, after it."),
            cudaErrorNotPermitted);
    if (device_error_seen_) throw ApiFailure{device_error_};
}

void Runtime::flush_device_output() {
    for (const HeldOutput& held : std::exchange(held_, {})) {
        std::fwrite(held.printed.data(), 1, held.printed.size(), stdout);
        result_log.note_kernel_output(held.printed);
        std::fwrite(held.asserts.data(), 1, held.asserts.size(), stderr);
        if (!held.printed.empty()) timeline.add_device_print(held.where, held.launch, held.printed);
    }
    held_bytes_ = 0;
}

void Runtime::wait() {
    flush_device_output();
    poll();
}

void Runtime::poll() {
    result_log.note_wait();
    device_error_seen_ = has_device_failed();
    require_device();
}

cudaError_t Runtime::reach_callback() {
    flush_device_output();
    return device_error_;
}

void Runtime::hold(LaunchOutcome& outcome, std::uint32_t launch) {
    settings.has_printed |= !outcome.printed.empty();
    if (settings.has_printed) results.note_kernel_output();
    settings.has_used_heap |= module.kernels.at(outcome.launch.kernel).uses_heap;
    if (!outcome.printed.empty() || !outcome.assert_text.empty()) {
        held_bytes_ += outcome.printed.size() + sizeof(HeldOutput);
        held_.push_back({launch, outcome.launch.where, program.kernels.at(outcome.launch.kernel).name,
                         std::move(outcome.printed), std::move(outcome.assert_text)});
    }
    if (is_lasting(outcome.error)) device_error_ = static_cast<cudaError_t>(outcome.error);
    if (held_bytes_ > most_held_bytes) flush_device_output();
}

void Runtime::report_lost_output() {
    for (const HeldOutput& held : std::exchange(held_, {})) {
        if (held.printed.empty()) continue;
        const auto breaks = static_cast<std::uint64_t>(std::count(held.printed.begin(), held.printed.end(), '\n'));
        const std::uint64_t lines = breaks + (held.printed.ends_with('\n') ? 0 : 1);
        report({.kind = FindingKind::OutputLost,
                .severity = Severity::Warning,
                .where = held.where,
                .launch = held.launch,
                .count = lines,
                .message = sentences(
                    {trn("{} printed {} line that never appeared.", "{} printed {} lines that never appeared.", lines,
                         held.kernel, grouped(lines)),
                     tr("A launch returns at once, a kernel's printf is shown only when the host next waits for "
                        "the device, and the program ended first. Call cudaDeviceSynchronize() after the launch.")})});
    }
}

void Runtime::note_leaks() {
    constexpr std::size_t most_named = 4;
    // A program that has gone wrong seldom reaches its calls of cudaFree.
    if (has_failed_call_ || std::ranges::count(reported_, Severity::Error, &Finding::severity) > 0) return;
    if (!checks_host_code() || !program.has_main || !request.bare.kernel.empty()) return;
    std::map<Location, const Allocation*> by_line;
    std::uint64_t count = 0;
    for (const auto& [address, allocation] : allocations.live()) {
        using enum MemoryKind;
        const bool is_hosts = allocation->kind == Device || allocation->kind == Managed || allocation->kind == Pinned;
        if (!is_hosts || allocation->where.line == 0 || graph_memory.contains(allocation->id)) continue;
        by_line.emplace(allocation->where, allocation);
        ++count;
    }
    std::vector<std::string> names;
    for (const auto& [where, allocation] : by_line) {
        names.push_back(names.size() == most_named ? tr("and others")
                        : allocation->name.empty() ? name_of(*allocation)
                                                   : tr("{} (line {})", allocation->name, where.line));
        if (names.size() > most_named) break;
    }
    if (count == 0) return;
    note(trn("{} allocation was never freed: {}. That is harmless at the end of a program, but not in a loop.",
             "{} allocations were never freed: {}. That is harmless at the end of a program, but not in a loop.", count,
             grouped(count), joined(names, ", ")));
}

std::uint64_t Runtime::unallocated_bytes() const {
    return device.total_memory() - std::min(device_bytes_, device.total_memory());
}

std::uint64_t Runtime::free_memory() const {
    return std::min(unallocated_bytes(), device.free_memory().value_or(device.total_memory()));
}

Allocation& Runtime::allocate(Allocation allocation) {
    allocation.where = caller();
    const bool fits = allocation.kind != MemoryKind::Device || allocation.size <= unallocated_bytes();
    const DeviceError error = fits ? device.allocate(allocation) : DeviceError::OutOfMemory;
    if (error == DeviceError::None) {
        if (allocation.kind == MemoryKind::Device) device_bytes_ += allocation.size;
        return allocations.add(std::move(allocation));
    }
    // A GPU refuses everything after a kernel's error, which has its own finding.
    if (is_lasting(error)) poll();
    const auto as_signed = static_cast<std::int64_t>(allocation.size);
    if (as_signed < 0) {
        throw ApiFailure{cudaErrorMemoryAllocation,
                         tr("The size is negative ({}). If a product of ints overflowed, compute it in "
                            "size_t, with sizeof first.",
                            as_signed)};
    }
    require(
        error == DeviceError::OutOfMemory,
        tr_later(
            "The GPU's driver refused this memory. Check the pointer and the size, or use cudaMalloc and cudaMemcpy."),
        static_cast<cudaError_t>(error));
    throw ApiFailure{
        cudaErrorMemoryAllocation,
        tr("{} bytes could not be had. Ask for less, or free what is no longer needed.", grouped(allocation.size))};
}

void Runtime::release(Allocation& allocation) {
    for (Finding& finding : copies.settle(allocation)) report(std::move(finding));
    results.settle(allocation);
    result_log.settle(allocation);
    layouts.forget(allocation);
    unfinished.forget(allocation);
    if (allocation.kind == MemoryKind::Device) device_bytes_ -= allocation.size;
    device.release(allocation);
    allocations.mark_freed(allocation, caller());
}

void Runtime::register_variable(void* host_address, std::string_view symbol) {
    for (std::size_t index = 0; index < shadows_.size(); ++index) {
        if (module.variables[index].symbol == symbol) shadows_[index] = host_address;
    }
}

void Runtime::place_variables() {
    variables_.clear();
    for (std::uint32_t index = 0; index < module.variables.size(); ++index) {
        const DeviceVariable& variable = module.variables[index];
        if (variable.is_managed && shadows_[index] == nullptr) {
            // No host code names it, so it has no shadow to live in. It lasts as long as the process.
            shadows_[index] = ::operator new(variable.size, std::align_val_t{256});
        }
        Allocation allocation{
            .kind = MemoryKind::Variable, .size = variable.size, .name = variable.name, .where = variable.where};
        device.place_variable(index, variable.is_managed ? shadows_[index] : nullptr, allocation);
        variables_.push_back(&allocations.add(std::move(allocation)));
    }
    place_xorwow_jumps(*this);
}

Allocation* Runtime::variable_at(const void* host_address) const {
    const auto found = std::find(shadows_.begin(), shadows_.end(), host_address);
    if (host_address == nullptr || found == shadows_.end()) return nullptr;
    return variables_.at(static_cast<std::size_t>(found - shadows_.begin()));
}

bool Runtime::is_seen_by_host(const Allocation& allocation) const {
    if (allocation.kind == MemoryKind::Variable)
        return variable_at(reinterpret_cast<const void*>(allocation.address)) != nullptr;
    return allocation.kind == MemoryKind::Managed || allocation.kind == MemoryKind::Pinned ||
           allocation.kind == MemoryKind::Registered;
}

void Runtime::reset_device() {
    flush_device_output();
    std::vector<Allocation*> destroyed;
    for (const auto& [address, allocation] : allocations.live()) {
        if (!allocation->from_pool) destroyed.push_back(allocation);
    }
    for (Allocation* allocation : destroyed) release(*allocation);
    streams.reset();
    settings = {};
    launcher.reset_attributes();
    thread_error = cudaSuccess;
    place_variables();
    // Not even a reset brings back a device whose kernel failed.
    device_error_seen_ = has_device_failed();
    if (device_error_seen_) device_error_ = cudaErrorDevicesUnavailable;
}

void Runtime::finish(bool notes_leaks) {
    const std::lock_guard lock(mutex);
    timeline.finish();
    report_lost_output();
    timing.settle();
    for (const auto& [address, allocation] : allocations.live()) {
        for (Finding& finding : copies.settle(*allocation)) report(std::move(finding));
        results.settle(*allocation);
        result_log.settle(*allocation);
    }
    for (Finding& finding : device.finish(allocations)) report(std::move(finding));
    results.finish();
    result_log.finish();
    if (notes_leaks) note_leaks();
    std::fflush(nullptr);
}

void Runtime::abandon(Ending ending) {
    // What the kernels printed is the best clue to why they never ended.
    flush_device_output();
    timeline.finish();
    std::fflush(nullptr);
    sink.end(std::move(ending));
    std::abort(); // g++ does not trust a virtual function not to return.
}

} // namespace gridlens::runtime
