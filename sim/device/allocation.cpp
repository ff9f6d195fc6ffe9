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
    if (allocation.size == 0) return;
    const std::uint64_t end = allocation.address + allocation.size;
    const Allocation* beyond = find_freed(end);
    freed_.erase(freed_.lower_bound(allocation.address), freed_.lower_bound(end));
    freed_[allocation.address] = &allocation;
    freed_[end] = beyond;
}

Allocation* AllocationTable::starting_at(std::uint64_t address) const {
    const auto found = live_.find(address);
    return found != live_.end() ? found->second : nullptr;
}

Allocation* AllocationTable::find(std::uint64_t address) const {
    auto after = live_.upper_bound(address);
    if (after == live_.begin()) return nullptr;
    Allocation* candidate = (--after)->second;
    return candidate->holds(address) ? candidate : nullptr;
}

const Allocation* AllocationTable::find_freed(std::uint64_t address) const {
    const auto after = freed_.upper_bound(address);
    return after == freed_.begin() ? nullptr : std::prev(after)->second;
}

} // namespace gridlens
