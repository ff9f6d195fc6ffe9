#include "cuda/gpu_memory.h"

#include <cstring>

namespace gridlens::gpu {
namespace {

constexpr std::uint64_t gap = 256, most_held_bytes = 256 << 20, most_held = 256;

} // namespace

CUresult GpuMemory::map_host_memory(const Allocation& allocation) {
    void* const memory = reinterpret_cast<void*>(allocation.address);
    const CUresult result = driver().cuMemHostRegister(memory, allocation.size, CU_MEMHOSTREGISTER_DEVICEMAP);
    if (result != CUDA_SUCCESS) return result;
    CUdeviceptr on_device = 0;
    check(driver().cuMemHostGetDevicePointer(&on_device, memory, 0), failed_while::mapping);
    shifts_[allocation.address] = on_device - allocation.address;
    return result;
}

std::uint64_t GpuMemory::shift_of(const Allocation* allocation) const {
    const auto found = allocation != nullptr ? shifts_.find(allocation->address) : shifts_.end();
    return found != shifts_.end() ? found->second : 0;
}

LaunchRequest GpuMemory::as_gpu_sees(const record::LaunchSetting& setting, const record::LaunchMemory& memory) const {
    LaunchRequest request = setting.launch;
    for (const OriginUse& use : setting.kernel().origins) {
        const Origin& origin = setting.plan().origins[use.origin];
        const std::uint64_t shift = shift_of(memory[use.origin].allocation);
        if (origin.kind != OriginKind::Parameter || shift == 0) continue;
        const std::uint64_t address = memory[use.origin].address + shift;
        std::memcpy(&request.arguments.at(origin.offset), &address, sizeof address);
    }
    return request;
}

DeviceError GpuMemory::allocate(Allocation& allocation) {
    const std::uint64_t padded = std::max(allocation.size, allocation.size + (checks_ ? gap : 0));
    CUdeviceptr address = allocation.address;
    CUresult result = CUDA_SUCCESS;
    if (allocation.kind == MemoryKind::Device) result = driver().cuMemAlloc(&address, padded);
    if (allocation.kind == MemoryKind::Managed)
        result = driver().cuMemAllocManaged(&address, padded, CU_MEM_ATTACH_GLOBAL);
    if (allocation.kind == MemoryKind::Registered) result = map_host_memory(allocation);
    if (allocation.kind == MemoryKind::Pinned) {
        void* memory = nullptr;
        result = driver().cuMemHostAlloc(&memory, padded, CU_MEMHOSTALLOC_DEVICEMAP);
        address = reinterpret_cast<CUdeviceptr>(memory);
    }
    allocation.address = address;
    if (allocation.kind != MemoryKind::Device) allocation.storage = reinterpret_cast<std::uint8_t*>(address);
    // The driver's errors have the runtime's numbers.
    return static_cast<DeviceError>(result);
}

void GpuMemory::release(const Allocation& allocation) {
    if (allocation.kind == MemoryKind::Pinned) driver().cuMemFreeHost(allocation.storage);
    if (allocation.kind == MemoryKind::Managed) driver().cuMemFree(allocation.address);
    if (allocation.kind == MemoryKind::Registered ||
        (allocation.kind == MemoryKind::Variable && allocation.storage != nullptr)) {
        driver().cuMemHostUnregister(allocation.storage);
        shifts_.erase(allocation.address);
    }
    if (allocation.kind != MemoryKind::Device) return;
    held_.push_back({allocation.id, allocation.address, allocation.size});
    held_bytes_ += allocation.size;
    while (!held_.empty() && (!checks_ || held_bytes_ > most_held_bytes || held_.size() > most_held)) release_oldest();
}

void GpuMemory::release_oldest() {
    driver().cuMemFree(held_.front().address);
    held_bytes_ -= held_.front().size;
    held_.pop_front();
}

void GpuMemory::release_held() {
    while (!held_.empty()) release_oldest();
}

std::deque<std::uint32_t> GpuMemory::held_ids() const {
    std::deque<std::uint32_t> ids;
    for (const Held& held : held_) ids.push_back(held.id);
    return ids;
}

void GpuMemory::place_variable(const LoadedModule& module, std::uint32_t variable, void* host_address,
                               Allocation& allocation) {
    allocation.address = module.address_of(gpu_symbols::variable(variable));
    const auto [initial, is_first] = initial_values_.try_emplace(variable, allocation.size);
    if (is_first) download(initial->second.data(), allocation.address, allocation.size);
    if (host_address == nullptr) {
        if (!is_first) upload(allocation.address, initial->second.data(), allocation.size);
        return;
    }
    allocation.storage = static_cast<std::uint8_t*>(std::memcpy(host_address, initial->second.data(), allocation.size));
    allocation.address = reinterpret_cast<std::uint64_t>(host_address);
    check(map_host_memory(allocation), failed_while::mapping);
    const std::uint64_t on_device = allocation.address + shift_of(&allocation);
    upload(module.address_of(gpu_symbols::managed_addresses) + variable * sizeof on_device, &on_device,
           sizeof on_device);
}

} // namespace gridlens::gpu
