#include "sim/device/allocation.h"

namespace gridlens {

Allocation& AllocationTable::add(Allocation allocation) {
    Allocation& added = all_.emplace_back(std::move(allocation));
    added.id = static_cast<std::uint32_t>(all_.size());
    added.initialized = ByteSet(added.size);
    added.kernel_written = ByteSet(added.size);
    if (added.kind != MemoryKind::Device && added.kind != MemoryKind::DeviceHeap) added.initialized.add(0, added.size);
    live_[added.address] = &added;
    return added;
}

void AllocationTable::mark_freed(Allocation& allocation, Location where) {
    live_.erase(allocation.address);
    allocation.freed = true;
    allocation.freed_at = where;
    allocation.storage = nullptr;
    allocation.initialized = ByteSet();
    allocation.kernel_written = ByteSet();
}

Allocation* AllocationTable::find(std::uint64_t address) const {
    auto after = live_.upper_bound(address);
    if (after == live_.begin()) return nullptr;
    Allocation* candidate = (--after)->second;
    return candidate->holds(address) ? candidate : nullptr;
}

const Allocation* AllocationTable::find_freed(std::uint64_t address) const {
    for (auto allocation = all_.rbegin(); allocation != all_.rend(); ++allocation) {
        if (allocation->freed && allocation->holds(address)) return &*allocation;
    }
    return nullptr;
}

} // namespace gridlens
