#include "cuda/gpu_memory.h"

#include <cstring>

namespace gridlens::gpu {
namespace {

constexpr std::uint64_t gap = 256, most_held_bytes = 256 << 20, most_held = 256;

CUresult map_host_memory(void* memory, std::uint64_t bytes) {
    const CUresult result = driver().cuMemHostRegister(memory, bytes, CU_MEMHOSTREGISTER_DEVICEMAP);
    if (result != CUDA_SUCCESS) return result;
    CUdeviceptr on_device = 0;
    check(driver().cuMemHostGetDevicePointer(&on_device, memory, 0), failed_while::mapping);
    if (on_device == reinterpret_cast<CUdeviceptr>(memory)) return result;
    throw std::runtime_error(
        tr("This GPU cannot reach host memory at the host's own address, which gridlens needs for "
           "__managed__ variables and cudaHostRegister. Use cudaMallocManaged or cudaMallocHost, or "
           "run on the simulator (--device cpu)."));
}

} // namespace

DeviceError GpuMemory::allocate(Allocation& allocation) const {
    const std::uint64_t padded = std::max(allocation.size, allocation.size + (checks_ ? gap : 0));
    CUdeviceptr address = allocation.address;
    CUresult result = CUDA_SUCCESS;
    if (allocation.kind == MemoryKind::Device) result = driver().cuMemAlloc(&address, padded);
    if (allocation.kind == MemoryKind::Managed)
        result = driver().cuMemAllocManaged(&address, padded, CU_MEM_ATTACH_GLOBAL);
    if (allocation.kind == MemoryKind::Registered)
        result = map_host_memory(reinterpret_cast<void*>(address), allocation.size);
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
    check(map_host_memory(host_address, allocation.size), failed_while::mapping);
    upload(module.address_of(gpu_symbols::managed_addresses) + variable * sizeof host_address, &host_address,
           sizeof host_address);
}

} // namespace gridlens::gpu
