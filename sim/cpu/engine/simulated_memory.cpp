#include "sim/cpu/engine/simulated_memory.h"

#include <unistd.h>

namespace gridlens::cpu {
namespace {

/// Linux puts nothing here. Addresses are never used twice, so a freed pointer stays recognisable.
constexpr std::uint64_t first_address = 0x2000'0000'0000, last_address = 0x4000'0000'0000;
constexpr std::uint64_t alignment = 512, gap = 1 << 17, gpu_page = 2 << 20;

} // namespace

SimulatedMemory::SimulatedMemory(bool packed)
    : packed_(packed), capacity_(static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))),
      next_address_(first_address) {}

DeviceError SimulatedMemory::allocate(Allocation& allocation) {
    if (allocation.kind == MemoryKind::Registered) {
        allocation.storage = reinterpret_cast<std::uint8_t*>(allocation.address);
        return DeviceError::None;
    }
    const bool on_heap = allocation.kind == MemoryKind::DeviceHeap;
    const bool on_device = on_heap || allocation.kind == MemoryKind::Device;
    if (allocation.size > capacity_ - used_ || allocation.size > last_address - next_address_ ||
        (on_heap && heap_used_ + allocation.size > heap_limit)) {
        return DeviceError::OutOfMemory;
    }
    Storage storage;
    try {
        if (on_device && allocation.size < gpu_page) {
            storage.small = ZeroedArray<std::uint8_t>(allocation.size + 64);
            allocation.storage = storage.small.data() + -reinterpret_cast<std::uintptr_t>(storage.small.data()) % 64;
        } else {
            storage.large = Mapping(allocation.size + 1, allocation.size >= gpu_page);
            allocation.storage = storage.large.data();
        }
    } catch (const std::bad_alloc&) {
        return DeviceError::OutOfMemory;
    }
    allocation.address = on_device ? next_address_ : reinterpret_cast<std::uint64_t>(allocation.storage);
    if (on_device)
        next_address_ +=
            (std::max<std::uint64_t>(allocation.size, 1) + alignment - 1) / alignment * alignment + (packed_ ? 0 : gap);
    used_ += allocation.size;
    heap_used_ += on_heap ? allocation.size : 0;
    storage_[allocation.address] = std::move(storage);
    return DeviceError::None;
}

void SimulatedMemory::release(const Allocation& allocation) {
    if (storage_.erase(allocation.address) == 0) return;
    used_ -= allocation.size;
    heap_used_ -= allocation.kind == MemoryKind::DeviceHeap ? allocation.size : 0;
}

bool SimulatedMemory::is_near_allocations(std::uint64_t address) const {
    return address >= first_address && address < (next_address_ + gpu_page - 1) / gpu_page * gpu_page;
}

} // namespace gridlens::cpu
