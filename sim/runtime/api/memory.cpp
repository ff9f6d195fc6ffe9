// The CUDA functions that allocate, free and describe memory.
#include "sim/runtime/naming.h"
#include "sim/runtime/runtime.h"

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

constexpr std::size_t pitch_unit = 512;

void* pointer_to(const Allocation& allocation) {
    return reinterpret_cast<void*>(allocation.address);
}

void allocate(Runtime& runtime, void** pointer, Allocation wanted) {
    answer(pointer) = nullptr;
    if (!wanted.from_pool) runtime.streams.require_no_strict_capture();
    if (wanted.size == 0) return;
    wanted.name = runtime.call_text().variable(0);
    const Allocation& allocation = runtime.allocate(std::move(wanted));
    *pointer = pointer_to(allocation);
    runtime.add_step(StepKind::Allocate, allocation.size, 0, false);
}

cudaError_t allocate_pinned(const char* name, void** pointer, std::size_t size, unsigned flags) {
    return device_call(name, [&](Runtime& runtime) {
        require_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined);
        allocate(runtime, pointer, {.kind = MemoryKind::Pinned, .size = size});
    });
}

void allocate_rows(Runtime& runtime, void** pointer, std::size_t& pitch, cudaExtent extent) {
    pitch = (extent.width + pitch_unit - 1) / pitch_unit * pitch_unit;
    std::size_t size = 0;
    const bool overflows =
        __builtin_mul_overflow(pitch, extent.height, &size) || __builtin_mul_overflow(size, extent.depth, &size);
    require(!overflows && pitch >= extent.width, tr_later("The size overflows. Is a side negative?"),
            cudaErrorMemoryAllocation);
    allocate(runtime, pointer, {.size = size, .pitch = pitch});
    if (size != 0) runtime.layouts.note_rows(*runtime.allocations.find(address_of(*pointer)), extent.width);
}

/// Empty for memory that host code cannot give back.
std::string_view releaser_of(MemoryKind kind) {
    switch (kind) {
    case MemoryKind::Device:
    case MemoryKind::Managed:
        return "cudaFree";
    case MemoryKind::Pinned:
        return "cudaFreeHost";
    case MemoryKind::Registered:
        return "cudaHostUnregister";
    case MemoryKind::DeviceHeap:
    case MemoryKind::Variable:
        break;
    }
    return {};
}

std::string how_to_release(const Allocation& allocation) {
    const std::string name = name_of(allocation);
    const std::uint32_t line = allocation.where.line;
    if (allocation.kind == MemoryKind::Variable)
        return tr("{} (line {}) is never given back: it lasts as long as the program.", name, line);
    if (allocation.kind == MemoryKind::DeviceHeap)
        return tr("{} (line {}) is given back with free, in a kernel.", name, line);
    return tr("{} (line {}) is given back with {}.", name, line, releaser_of(allocation.kind));
}

ApiFailure not_allocated(const Runtime& runtime, const void* pointer, cudaError_t code) {
    const std::string name = or_else(runtime.call_text().variable(0), tr_later("The pointer"));
    if (const Allocation* freed = runtime.allocations.find_freed(address_of(pointer))) {
        return {code, tr("{} was freed already, on line {}. Free it once.", name, freed->freed_at.line),
                freed_here(freed->freed_at)};
    }
    return {code, tr("{} does not point to memory that CUDA allocated. Memory from malloc goes back with free, "
                     "memory from new with delete, and a plain array needs neither.",
                     name)};
}

/// The allocation that starts at the pointer, which must be one that `releaser` gives back.
Allocation& to_release(Runtime& runtime, const void* pointer, std::string_view releaser,
                       cudaError_t code = cudaErrorInvalidValue) {
    Allocation* allocation = runtime.allocations.find(address_of(pointer));
    if (allocation == nullptr) throw not_allocated(runtime, pointer, code);
    if (releaser != releaser_of(allocation->kind)) {
        throw ApiFailure{code, how_to_release(*allocation), allocated_here(allocation->where)};
    }
    if (allocation->address != address_of(pointer)) {
        const std::uint64_t offset = address_of(pointer) - allocation->address;
        throw ApiFailure{code,
                         trn("The pointer is {} byte into {}. Pass the pointer that the allocation returned.",
                             "The pointer is {} bytes into {}. Pass the pointer that the allocation returned.", offset,
                             offset, name_of(*allocation)),
                         allocated_here(allocation->where)};
    }
    return *allocation;
}

void release(Runtime& runtime, void* pointer, std::string_view releaser) {
    if (pointer == nullptr) return;
    Allocation& allocation = to_release(runtime, pointer, releaser);
    if (allocation.from_pool) {
        runtime.add_step(StepKind::Free, allocation.size, 0, false);
    } else {
        runtime.streams.host_waits(runtime.streams.all_of_device(), StepKind::Free, default_stream, allocation.size);
        runtime.wait();
    }
    if (!runtime.graph_memory.contains(allocation.id)) runtime.release(allocation);
}

void release_in_stream(Runtime& runtime, void* pointer, std::uint32_t stream) {
    if (pointer == nullptr) return;
    Allocation& allocation = to_release(runtime, pointer, "cudaFree");
    const bool is_graphs = runtime.graph_memory.contains(allocation.id);
    require(is_graphs || !runtime.streams[stream].captured.is_active(),
            tr_later("A graph can free only memory that a graph allocated."));
    runtime.streams.submit(
        stream, {.kind = StepKind::Free, .bytes = allocation.size, .run = [&allocation](Runtime&, Effects& effects) {
                     effects.writes(allocation, {0, allocation.size});
                 }});
    if (!is_graphs) runtime.release(allocation);
}

cudaMemoryType type_of(const Runtime& runtime, const Allocation& allocation) {
    if (allocation.kind == MemoryKind::Pinned || allocation.kind == MemoryKind::Registered) return cudaMemoryTypeHost;
    const bool is_managed_variable = runtime.variable_at(pointer_to(allocation)) != nullptr;
    return allocation.kind == MemoryKind::Managed || is_managed_variable ? cudaMemoryTypeManaged : cudaMemoryTypeDevice;
}

const Allocation& managed_range(const Runtime& runtime, const void* pointer, std::size_t count) {
    const Allocation* allocation = runtime.allocations.find(address_of(pointer));
    require(allocation != nullptr && type_of(runtime, *allocation) == cudaMemoryTypeManaged,
            tr_later("It works on managed memory only. Allocate with cudaMallocManaged."));
    require(count <= allocation->address + allocation->size - address_of(pointer),
            tr_later("The range goes past the end of the allocation."));
    return *allocation;
}

/// Hints change no result, so they are only checked.
cudaError_t hint(const char* name, const void* pointer, std::size_t count, cudaMemLocation place, cudaStream_t stream) {
    return device_call(name, [&](Runtime& runtime) {
        runtime.number_of(stream);
        managed_range(runtime, pointer, count);
        require(place.type != cudaMemLocationTypeDevice || place.id == 0,
                tr_later("The program sees one device, number 0."), cudaErrorInvalidDevice);
    });
}

cudaMemLocation location_of(int device) {
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

} // namespace

cudaError_t cudaMalloc(void** devPtr, size_t size) {
    return device_call(__func__, [&](Runtime& runtime) { allocate(runtime, devPtr, {.size = size}); });
}

cudaError_t cudaMallocAsync(void** devPtr, size_t size, cudaStream_t stream) {
    return device_call(__func__, [&](Runtime& runtime) {
        const std::uint32_t number = runtime.number_of(stream);
        allocate(runtime, devPtr, {.size = size, .from_pool = true});
        if (size == 0 || !runtime.streams[number].captured.is_active()) return;
        runtime.graph_memory.insert(runtime.allocations.find(address_of(*devPtr))->id);
        runtime.streams.submit(number, {.kind = StepKind::Allocate, .bytes = size, .run = [](Runtime&, Effects&) {}});
    });
}

cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned flags) {
    return device_call(__func__, [&](Runtime& runtime) {
        require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost,
                tr_later("Its third argument must be cudaMemAttachGlobal or cudaMemAttachHost, and may be left out. "
                         "The second is the whole size, in bytes."));
        allocate(runtime, devPtr, {.kind = MemoryKind::Managed, .size = size});
    });
}

cudaError_t cudaMallocHost(void** ptr, size_t size) {
    return allocate_pinned(__func__, ptr, size, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void** ptr, size_t size, unsigned flags) {
    return allocate_pinned(__func__, ptr, size, flags);
}

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
    return device_call(__func__,
                       [&](Runtime& runtime) { allocate_rows(runtime, devPtr, answer(pitch), {width, height, 1}); });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent) {
    return device_call(__func__, [&](Runtime& runtime) {
        answer(pitchedDevPtr) = {nullptr, 0, extent.width, extent.height};
        allocate_rows(runtime, &pitchedDevPtr->ptr, pitchedDevPtr->pitch, extent);
    });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned flags) {
    return device_call(__func__, [&](Runtime& runtime) {
        require_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterIoMemory |
                                 cudaHostRegisterReadOnly);
        require(ptr != nullptr && size != 0, tr_later("The pointer is null, or the size is 0."));
        const auto next = runtime.allocations.live().lower_bound(address_of(ptr));
        const bool overlaps = runtime.allocations.find(address_of(ptr)) != nullptr ||
                              (next != runtime.allocations.live().end() && next->first - address_of(ptr) < size);
        require(!overlaps, tr_later("CUDA knows this memory already."), cudaErrorHostMemoryAlreadyRegistered);
        runtime.allocate({.kind = MemoryKind::Registered,
                          .address = address_of(ptr),
                          .size = size,
                          .name = runtime.call_text().variable(0)});
    });
}

cudaError_t cudaHostUnregister(void* ptr) {
    return device_call(__func__, [&](Runtime& runtime) {
        runtime.release(to_release(runtime, ptr, "cudaHostUnregister", cudaErrorHostMemoryNotRegistered));
    });
}

cudaError_t cudaHostGetDevicePointer(void** devPtr, void* hostPtr, unsigned flags) {
    return device_call(__func__, [&](Runtime& runtime) {
        require_flags(flags, 0);
        const Allocation* allocation = runtime.allocations.find(address_of(hostPtr));
        require(
            allocation != nullptr && type_of(runtime, *allocation) != cudaMemoryTypeDevice,
            tr_later("The host memory is not pinned. Allocate it with cudaHostAlloc, or pass it to cudaHostRegister."));
        answer(devPtr) = hostPtr;
    });
}

cudaError_t cudaFree(void* devPtr) {
    return device_call(__func__, [&](Runtime& runtime) { release(runtime, devPtr, "cudaFree"); });
}

cudaError_t cudaFreeAsync(void* devPtr, cudaStream_t stream) {
    return device_call(__func__,
                       [&](Runtime& runtime) { release_in_stream(runtime, devPtr, runtime.number_of(stream)); });
}

cudaError_t cudaFreeHost(void* ptr) {
    return device_call(__func__, [&](Runtime& runtime) { release(runtime, ptr, "cudaFreeHost"); });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
    return device_call(__func__, [&](Runtime& runtime) {
        if (free != nullptr) *free = runtime.free_memory();
        if (total != nullptr) *total = runtime.device.total_memory();
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
    return device_call(__func__, [&](Runtime& runtime) {
        void* const same = const_cast<void*>(ptr);
        answer(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, same};
        if (const Allocation* allocation = runtime.allocations.find(address_of(ptr))) {
            const cudaMemoryType type = type_of(runtime, *allocation);
            *attributes = {type, 0, same, type == cudaMemoryTypeDevice ? nullptr : same};
        }
    });
}

cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int dstDevice, cudaStream_t stream) {
    return hint(__func__, devPtr, count, location_of(dstDevice), stream);
}

cudaError_t cudaMemPrefetchAsync_v2(const void* devPtr, size_t count, cudaMemLocation location, unsigned,
                                    cudaStream_t stream) {
    return hint("cudaMemPrefetchAsync", devPtr, count, location, stream);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise_v2(devPtr, count, advice, location_of(device));
}

cudaError_t cudaMemAdvise_v2(const void* devPtr, size_t count, cudaMemoryAdvise advice, cudaMemLocation location) {
    const bool ignores_location = advice == cudaMemAdviseSetReadMostly || advice == cudaMemAdviseUnsetReadMostly;
    return hint("cudaMemAdvise", devPtr, count, ignores_location ? cudaMemLocation{} : location, nullptr);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* devPtr, size_t length, unsigned flags) {
    return device_call(__func__, [&](Runtime& runtime) {
        runtime.number_of(stream);
        const Allocation& allocation = managed_range(runtime, devPtr, length);
        require(length == 0 || length == allocation.size,
                tr_later("Only a whole allocation can be attached. Pass a length of 0."));
        require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle,
                tr_later("The flags must be cudaMemAttachGlobal, cudaMemAttachHost or cudaMemAttachSingle."));
        require(
            flags != cudaMemAttachSingle || (stream != nullptr && stream != cudaStreamLegacy),
            tr_later("Memory cannot be attached to the default stream alone. Pass a stream from cudaStreamCreate."));
    });
}
