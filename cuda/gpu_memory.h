// The program's own memory on a GPU.
#pragma once

#include "cuda/loaded_module.h"

#include <deque>

namespace gridlens::gpu {

class GpuMemory {
public:
    /// With `checks`, allocations lie apart and freed ones are not reused at once, so that a stray pointer is known.
    explicit GpuMemory(bool checks) : checks_(checks) {}

    DeviceError allocate(Allocation& allocation) const;
    void release(const Allocation& allocation);
    /// Really frees what `release` held back.
    void release_held();
    std::uint64_t held_bytes() const { return held_bytes_; }
    /// The ids of the freed allocations whose addresses nothing else can have yet.
    std::deque<std::uint32_t> held_ids() const;

    /// With the variable's initial value, also after a reset.
    void place_variable(const LoadedModule& module, std::uint32_t variable, void* host_address, Allocation& allocation);

private:
    struct Held {
        std::uint32_t id = 0;
        std::uint64_t address = 0, size = 0;
    };

    void release_oldest();

    bool checks_;
    std::deque<Held> held_;
    std::uint64_t held_bytes_ = 0;
    std::map<std::uint32_t, Bytes> initial_values_;
};

} // namespace gridlens::gpu
