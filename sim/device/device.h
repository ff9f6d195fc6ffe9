// What the CUDA runtime needs of a simulator or a GPU.
#pragma once

#include "sim/device/allocation.h"
#include "sim/device/footprint.h"
#include "sim/trace/progress.h"
#include "sim/trace/trace.h"

#include <atomic>
#include <functional>

namespace gridlens {

/// The numbers of CUDA's own error codes.
enum class DeviceError : int {
    None = 0,
    InvalidValue = 1,
    OutOfMemory = 2,
    IllegalAddress = 700,
    OutOfResources = 701,
    Assert = 710,
    MisalignedAddress = 716,
    LaunchFailure = 719,
    CooperativeLaunchTooLarge = 720,
    NotSupported = 801,
};

/// Whether the error of a launch leaves the device unusable. The others only refuse that launch.
inline bool is_lasting(DeviceError error) {
    using enum DeviceError;
    return error != None && error != InvalidValue && error != OutOfMemory && error != OutOfResources &&
           error != CooperativeLaunchTooLarge && error != NotSupported;
}

/// How to pass a kernel its arguments, in the order of Program::kernels.
struct KernelSignature {
    std::string symbol;            ///< The device-side name that the host registers.
    std::vector<Range> parameters; ///< Where each lies in the packed argument block.
    std::uint32_t argument_bytes = 0;
    std::uint32_t static_shared_bytes = 0;
    std::uint32_t max_threads = 1024; ///< From __launch_bounds__.
    bool uses_dynamic_shared = false;
    bool uses_heap = false;
};

/// What a GPU's compiler made of a kernel.
struct KernelResources {
    int registers = 0, local_bytes = 0, max_threads = 0;
};

/// A __device__, __constant__ or __managed__ variable, or a static one in device code.
struct DeviceVariable {
    std::string symbol, name;
    Location where;
    ValueType type; ///< Of an element, for an array.
    std::uint64_t size = 0;
    bool is_constant = false, is_managed = false;
};

struct DeviceModule {
    std::vector<KernelSignature> kernels;
    std::vector<DeviceVariable> variables;
};

/// How much of a launch to keep. The runtime lowers it as a program's launches use up the trace's budget.
enum class Keep : std::uint8_t { Summary, Picture, Stories };

/// A launch within the device's limits.
struct LaunchRequest {
    std::uint32_t number = 0, kernel = 0;
    Location where;
    Dim3 grid, block;
    std::uint64_t shared_bytes = 0;
    Bytes arguments;
    bool cooperative = false;
    bool is_bare = false; ///< No host code made it, so `where` is the kernel's own line.
    Keep keep = Keep::Stories;
    const LaunchChange* change = nullptr;         ///< Its grid, block and scalars are already applied.
    std::span<const Allocation* const> variables; ///< In the order of DeviceModule::variables.
    /// For a pointer that the host computed from another, that other; by the pointer's place in `arguments`.
    std::map<std::uint64_t, std::uint64_t> bases;
};

struct LaunchOutcome {
    Launch launch; ///< Complete but for Argument::spec and is_default.
    std::vector<Finding> findings;
    std::string printed;     ///< Device printf text, for the runtime to hold until a GPU would flush it.
    std::string assert_text; ///< What failed asserts print on standard error.
    DeviceError error = DeviceError::None;
    /// Set if the program cannot go on: it was stopped, deadlocked or overflowed a stack.
    std::optional<Ending> ending;
    std::vector<Footprint> footprints; ///< Only where the simulator followed the launch with all checks.
};

/// Ties a run to the process that watches it.
struct RunControl {
    /// Once true, a running launch returns soon with what it has. Safe to set from a signal handler.
    std::atomic<bool> stop = false;
    std::atomic<bool> in_launch = false;         ///< From a launch's start until all of it is in the sink.
    std::function<void(const Progress&)> report; ///< Called a few times a second during a long launch.
};

/// Thrown by Device::set_limit.
struct LimitRefused {
    DeviceError error = DeviceError::InvalidValue;
};

/// Every call is finished when it returns; the runtime gives the program CUDA's asynchronous view.
class Device {
public:
    virtual ~Device() = default;

    virtual std::string name() const = 0;
    /// By the number of CUDA's cudaDeviceAttr. Empty where the runtime's table of an H100's values should answer.
    virtual std::optional<int> attribute(int number) const = 0;
    virtual std::uint64_t total_memory() const = 0;
    /// Empty where nothing but the program's own allocations uses it up.
    virtual std::optional<std::uint64_t> free_memory() const { return {}; }
    /// Empty unless the kernel runs untouched on a GPU.
    virtual std::optional<KernelResources> resources(std::uint32_t /*kernel*/) const { return {}; }
    /// How many of a kernel's blocks one SM runs at once. Empty where the runtime should reckon it from the limits.
    virtual std::optional<int> occupancy(std::uint32_t /*kernel*/, int /*threads*/,
                                         std::uint64_t /*dynamic_shared*/) const {
        return {};
    }

    /// Sets `address` and `storage` from `kind` and `size`; Registered memory has its address already.
    virtual DeviceError allocate(Allocation& allocation) = 0;
    virtual void release(Allocation& allocation) = 0;
    /// The part of `release` that concerns this device's launches, for memory that another device holds.
    virtual void forget(Allocation& /*allocation*/) {}
    /// Sets `address` and `storage`, with the variable's initial value there. A managed one lives at `host_address`.
    virtual void place_variable(std::uint32_t variable, void* host_address, Allocation& allocation) = 0;

    /// The runtime has checked the ranges.
    virtual void write(Allocation& to, std::uint64_t offset, const void* from, std::uint64_t bytes) = 0;
    virtual void read(const Allocation& from, std::uint64_t offset, void* to, std::uint64_t bytes) = 0;
    virtual void copy(Allocation& to, std::uint64_t to_offset, const Allocation& from, std::uint64_t from_offset,
                      std::uint64_t bytes) = 0;
    virtual void fill(Allocation& to, std::uint64_t offset, std::uint8_t value, std::uint64_t bytes) = 0;

    /// By the number of CUDA's cudaLimit.
    virtual void set_limit(int number, std::uint64_t value) = 0;
    virtual LaunchOutcome launch(const LaunchRequest& request, AllocationTable& allocations) = 0;
    /// Findings that only the whole program settles. Called once, at its end.
    virtual std::vector<Finding> finish(const AllocationTable& allocations) = 0;
};

} // namespace gridlens
