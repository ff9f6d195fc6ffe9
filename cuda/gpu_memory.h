// The program's own memory on a GPU.
#pragma once

#include "cuda/loaded_module.h"
#include "sim/record/launch_memory.h"

#include <deque>

namespace gridlens::gpu {

class GpuMemory {
public:
    /// With `checks`, allocations lie apart and freed ones are not reused at once, so that a stray pointer is known.
    explicit GpuMemory(bool checks) : checks_(checks) {}

    DeviceError allocate(Allocation& allocation);
    void release(const Allocation& allocation);
    /// Really frees what `release` held back.
    void release_held();
    std::uint64_t held_bytes() const { return held_bytes_; }
    /// The ids of the freed allocations whose addresses nothing else can have yet.
    std::deque<std::uint32_t> held_ids() const;

    /// With the variable's initial value, also after a reset.
    void place_variable(const LoadedModule& module, std::uint32_t variable, void* host_address, Allocation& allocation);

    /// Under WSL2, a GPU reaches registered host memory at an address of its own. The program sees only the host's, to
    /// which this is to be added. 0 for any other memory, and for null.
    std::uint64_t shift_of(const Allocation* allocation) const;
    /// The launch with that added to its pointer arguments.
    LaunchRequest as_gpu_sees(const record::LaunchSetting& setting, const record::LaunchMemory& memory) const;

private:
    struct Held {
        std::uint32_t id = 0;
        std::uint64_t address = 0, size = 0;
    };

    CUresult map_host_memory(const Allocation& allocation);
    void release_oldest();

    bool checks_;
    std::deque<Held> held_;
    std::uint64_t held_bytes_ = 0;
    std::map<std::uint32_t, Bytes> initial_values_;
    std::map<std::uint64_t, std::uint64_t> shifts_; ///< By the host's address.
};

} // namespace gridlens::gpu
