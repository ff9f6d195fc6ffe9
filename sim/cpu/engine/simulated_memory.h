// The simulator's device memory. Its addresses are not mapped, so host code that follows one crashes, as with a GPU.
#pragma once

#include "sim/device/device.h"
#include "sim/os/mapping.h"
#include "sim/os/zeroed_array.h"

#include <unordered_map>

namespace gridlens::cpu {

class SimulatedMemory {
public:
    /// Packed allocations are neighbours, as on a GPU, so that an unchecked overrun lands in the next one.
    explicit SimulatedMemory(bool packed);

    std::uint64_t capacity() const { return capacity_; }
    DeviceError allocate(Allocation& allocation);
    void release(const Allocation& allocation);

    /// Whether a GPU would have this address mapped, though no allocation holds it.
    bool is_near_allocations(std::uint64_t address) const;

    std::uint64_t heap_limit = 8 << 20;
    std::uint64_t stack_limit = 1024; ///< What a thread would have on a GPU. Here it has far more.

private:
    struct Storage {
        ZeroedArray<std::uint8_t> small;
        Mapping large;
    };

    bool packed_;
    std::uint64_t capacity_, used_ = 0, heap_used_ = 0, next_address_;
    std::unordered_map<std::uint64_t, Storage> storage_;
};

} // namespace gridlens::cpu
