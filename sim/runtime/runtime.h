// The state of the CUDA runtime in a running program: its memory, errors, streams and held device output.
#pragma once

#include "sim/describe/call_text.h"
#include "sim/device/device.h"
#include "sim/headers/cuda_runtime_api.h"
#include "sim/runtime/buffer_layouts.h"
#include "sim/runtime/host_timing.h"
#include "sim/runtime/launcher.h"
#include "sim/runtime/lost_results.h"
#include "sim/runtime/partial_copies.h"
#include "sim/runtime/result_log.h"
#include "sim/runtime/streams.h"
#include "sim/runtime/timeline.h"
#include "sim/runtime/unfinished_work.h"
#include "sim/text/words.h"

#include <mutex>
#include <set>

namespace gridlens::runtime {

/// Thrown inside a runtime call that fails.
struct ApiFailure {
    cudaError_t code = cudaErrorInvalidValue;
    std::string reason; ///< The cause and the fix. Empty if another finding tells of it already.
    Related related;
};

/// The name of the call being served, where that is a launch with <<<>>>.
inline constexpr const char* chevron_launch = "<<<>>>";

/// Choices that the program makes for the device and can read back.
struct DeviceSettings {
    unsigned flags = 0;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::map<int, std::size_t> limits;
    bool has_printed = false, has_used_heap = false; ///< Each fixes the size of what a kernel used.
};

/// Work is done at once; what a GPU shows only later (its errors and printf text) is held until the host waits.
class Runtime {
public:
    /// The arguments must outlive it. It is the one that the CUDA functions use, for as long as it lives.
    Runtime(const Program& program, const DeviceModule& module, const Request& request, Device& device, TraceSink& sink,
            RunControl& control);
    Runtime(const Runtime&) = delete;
    Runtime& operator=(const Runtime&) = delete;
    ~Runtime();

    /// Null while no program runs.
    static Runtime* current();
    /// The user's line that this thread's latest call came from.
    static Location& caller();

    /// Runs the body of the CUDA function `name`, and turns what it throws into an error code and a finding.
    cudaError_t serve(const char* name, const std::function<void()>& body);
    static cudaError_t last_error(bool clear);
    const char* call_name() const { return call_name_; }
    CallText call_text() const { return CallText::of_call(program, caller(), call_name_); }
    /// Runs `body` as part of an earlier call, which a graph has kept.
    void act_as(const char* name, Location where, const std::function<void()>& body);
    /// Puts work in a stream, for the call being served.
    void submit(cudaStream_t stream, StreamCommand command) { streams.submit(number_of(stream), std::move(command)); }
    /// Adds the call being served to the timeline, if it is no command.
    void add_step(StepKind kind, std::uint64_t bytes, std::uint32_t stream, bool blocks_host,
                  std::vector<std::uint32_t> after = {});
    /// Passes on the first finding of each kind and line.
    void report(Finding finding);
    /// Whether `report` would drop such a finding.
    bool has_reported(FindingKind kind, Severity severity, Location where) const;
    bool has_failed_call() const { return has_failed_call_; }
    bool checks_host_code() const { return request.checks == Checks::All; }
    void note(const std::string& text);

    /// Fails if an earlier kernel has left the device unusable, and in a stream's host function.
    void require_device() const;
    /// The host waits for the device: printf text appears, and a kernel's error comes to light.
    void wait();
    /// The host only asks: the error comes to light, and the text stays.
    void poll();
    /// The device reaches a callback: printf text appears. Returns a kernel's error, which the host has not yet met.
    cudaError_t reach_callback();
    /// Takes what a launch leaves for the next wait.
    void hold(LaunchOutcome& outcome, std::uint32_t launch);
    bool has_device_failed() const { return device_error_ != cudaSuccess; }

    Allocation& allocate(Allocation allocation);
    void release(Allocation& allocation);
    /// As cudaMemGetInfo tells it.
    std::uint64_t free_memory() const;

    void register_variable(void* host_address, std::string_view symbol);
    /// Gives every device variable its memory and initial value, once they are all registered.
    void place_variables();
    std::span<const Allocation* const> variables() const { return variables_; }
    /// Null unless the host's name for a device variable has this address.
    Allocation* variable_at(const void* host_address) const;

    bool is_seen_by_host(const Allocation& allocation) const;

    /// Fails for a handle that is no stream.
    std::uint32_t number_of(cudaStream_t stream) { return streams.number_of(stream); }
    void reset_device();
    /// Reports what only the end of the program settles.
    /// A language that frees memory by itself has no leaks to note.
    void finish(bool notes_leaks = true);
    /// Ends a program that cannot go on.
    [[noreturn]] void abandon(Ending ending);

    const Program& program;
    const DeviceModule& module;
    const Request& request;
    Device& device;
    TraceSink& sink;
    RunControl& control;

    std::recursive_mutex mutex;
    AllocationTable allocations;
    Timeline timeline{sink};
    PartialCopies copies{program};
    Launcher launcher{*this};
    DeviceSettings settings;
    Streams streams{*this};
    std::set<std::uint32_t> graph_memory; ///< Allocations that a graph makes anew at each launch, at one address.
    UnfinishedWork unfinished{*this};
    HostTiming timing{*this};
    LostResults results{*this};
    ResultLog result_log{*this};
    BufferLayouts layouts{*this};

private:
    struct HeldOutput {
        std::uint32_t launch = 0;
        Location where;
        std::string kernel, printed, asserts;
    };

    cudaError_t fail(const ApiFailure& failure);
    std::uint64_t unallocated_bytes() const;
    void flush_device_output();
    void report_lost_output();
    void note_leaks();

    const char* call_name_ = "";
    double call_start_ = 0;
    cudaError_t device_error_ = cudaSuccess;
    bool device_error_seen_ = false, has_failed_call_ = false;
    std::vector<HeldOutput> held_;
    std::uint64_t held_bytes_ = 0;
    std::uint64_t device_bytes_ = 0;
    std::vector<void*> shadows_; ///< Like `variables_`, in the order of DeviceModule::variables.
    std::vector<Allocation*> variables_;
    std::vector<Finding> reported_;
    std::set<std::string> notes_;
};

/// The frame of every CUDA function.
template <class Body>
cudaError_t api_call(const char* name, const Body& body) {
    Runtime& runtime = *Runtime::current();
    return runtime.serve(name, [&] { body(runtime); });
}

/// For one that a failed kernel makes fail too.
template <class Body>
cudaError_t device_call(const char* name, const Body& body) {
    return api_call(name, [&](Runtime& runtime) {
        runtime.require_device();
        body(runtime);
    });
}

/// `reason` is marked with tr_later.
inline void require(bool condition, const char* reason, cudaError_t code = cudaErrorInvalidValue) {
    if (!condition) throw ApiFailure{code, tr(reason)};
}

inline void require_flags(unsigned flags, unsigned known) {
    require((flags & ~known) == 0,
            tr_later("Its flags are not ones that this call takes. Check the order of the arguments."));
}

/// Where a call stores its answer.
template <class Value>
Value& answer(Value* place) {
    require(place != nullptr, tr_later("The pointer for its result is null. Pass the address of a variable, with &."));
    return *place;
}

inline std::uint64_t address_of(const void* pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
}

} // namespace gridlens::runtime
