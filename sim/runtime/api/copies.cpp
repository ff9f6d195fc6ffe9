// The CUDA functions that copy and fill memory, device variables included.
#include "sim/runtime/arrays.h"
#include "sim/runtime/naming.h"
#include "sim/runtime/transfer.h"

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

using Queue = std::optional<cudaStream_t>;

cudaError_t copy_call(const char* name, Rows to, Rows from, cudaExtent extent, cudaMemcpyKind kind, Queue stream) {
    return device_call(name, [&](Runtime& runtime) { copy_memory(runtime, to, from, extent, kind, stream); });
}

cudaError_t fill_call(const char* name, Rows to, int value, cudaExtent extent, Queue stream) {
    return device_call(name, [&](Runtime& runtime) { fill_memory(runtime, to, value, extent, stream); });
}

Rows rows_of(cudaPitchedPtr memory, cudaPos position) {
    const std::size_t slice = memory.pitch * memory.ysize;
    const std::uint64_t start = address_of(memory.ptr) + position.z * slice + position.y * memory.pitch + position.x;
    return {reinterpret_cast<const void*>(start), ~std::size_t{0}, memory.pitch, slice};
}

/// Otherwise a copy of several slices would run from each into the next.
void require_within_slices(cudaPitchedPtr memory, cudaPos position, cudaExtent extent) {
    require(extent.width == 0 || extent.depth <= 1 || position.y + extent.height <= memory.ysize,
            tr_later(
                "The copy is taller than a slice. The last argument of make_cudaPitchedPtr is the rows in each slice."),
            cudaErrorInvalidPitchValue);
}

cudaError_t copy_3d(const char* name, const cudaMemcpy3DParms* asked, Queue stream) {
    return device_call(name, [&](Runtime& runtime) {
        require(asked != nullptr, tr_later("Its parameters are a null pointer."));
        const cudaMemcpy3DParms copy = without_arrays(*asked);
        require_within_slices(copy.dstPtr, copy.dstPos, copy.extent);
        require_within_slices(copy.srcPtr, copy.srcPos, copy.extent);
        copy_memory(runtime, rows_of(copy.dstPtr, copy.dstPos), rows_of(copy.srcPtr, copy.srcPos), copy.extent,
                    copy.kind, stream);
    });
}

const Allocation& variable_of(const Runtime& runtime, const void* symbol, std::size_t argument) {
    if (const Allocation* variable = runtime.variable_at(symbol)) return *variable;
    throw ApiFailure{cudaErrorInvalidSymbol,
                     tr("{} is not a __device__ or __constant__ variable. Pass the variable itself, with no & "
                        "and no quotes.",
                        or_else(runtime.call_text().argument(argument), tr_later("The symbol")))};
}

Rows rows_of(const Runtime& runtime, const void* symbol, std::size_t offset, std::size_t argument) {
    const Allocation& variable = variable_of(runtime, symbol, argument);
    require(offset <= variable.size, tr_later("The offset is past the end of the variable."));
    return {reinterpret_cast<const void*>(variable.address + offset), argument};
}

cudaError_t to_symbol(const char* name, const void* symbol, const void* from, std::size_t count, std::size_t offset,
                      cudaMemcpyKind kind, Queue stream) {
    return device_call(name, [&](Runtime& runtime) {
        require(kind != cudaMemcpyDeviceToHost && kind != cudaMemcpyHostToHost,
                tr_later("A copy to a device variable goes to the device."), cudaErrorInvalidMemcpyDirection);
        copy_memory(runtime, rows_of(runtime, symbol, offset, 0), {from, 1}, {count, 1, 1}, kind, stream);
    });
}

cudaError_t from_symbol(const char* name, void* to, const void* symbol, std::size_t count, std::size_t offset,
                        cudaMemcpyKind kind, Queue stream) {
    return device_call(name, [&](Runtime& runtime) {
        require(kind != cudaMemcpyHostToDevice && kind != cudaMemcpyHostToHost,
                tr_later("A copy from a device variable comes from the device."), cudaErrorInvalidMemcpyDirection);
        copy_memory(runtime, {to, 0}, rows_of(runtime, symbol, offset, 1), {count, 1, 1}, kind, stream);
    });
}

} // namespace

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
    return copy_call(__func__, {dst, 0}, {src, 1}, {count, 1, 1}, kind, blocking);
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_call(__func__, {dst, 0}, {src, 1}, {count, 1, 1}, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* dst, int dstDevice, const void* src, int srcDevice, size_t count) {
    return device_call(__func__, [&](Runtime& runtime) {
        require(dstDevice == 0 && srcDevice == 0, tr_later("The program sees one device, number 0."),
                cudaErrorInvalidDevice);
        copy_memory(runtime, {dst, 0}, {src, 2}, {count, 1, 1}, cudaMemcpyDeviceToDevice, blocking);
    });
}

cudaError_t cudaMemcpy2D(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                         cudaMemcpyKind kind) {
    return copy_call(__func__, {dst, 0, dpitch}, {src, 2, spitch}, {width, height, 1}, kind, blocking);
}

cudaError_t cudaMemcpy2DAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_call(__func__, {dst, 0, dpitch}, {src, 2, spitch}, {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* copy) {
    return copy_3d(__func__, copy, blocking);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* copy, cudaStream_t stream) {
    return copy_3d(__func__, copy, stream);
}

cudaError_t cudaMemset(void* devPtr, int value, size_t count) {
    return fill_call(__func__, {devPtr}, value, {count, 1, 1}, blocking);
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t stream) {
    return fill_call(__func__, {devPtr}, value, {count, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void* devPtr, size_t pitch, int value, size_t width, size_t height) {
    return fill_call(__func__, {devPtr, 0, pitch}, value, {width, height, 1}, blocking);
}

cudaError_t cudaMemset2DAsync(void* devPtr, size_t pitch, int value, size_t width, size_t height, cudaStream_t stream) {
    return fill_call(__func__, {devPtr, 0, pitch}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent) {
    return fill_call(__func__, rows_of(pitchedDevPtr, {}), value, extent, blocking);
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr pitchedDevPtr, int value, cudaExtent extent, cudaStream_t stream) {
    return fill_call(__func__, rows_of(pitchedDevPtr, {}), value, extent, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count, size_t offset, cudaMemcpyKind kind) {
    return to_symbol(__func__, symbol, src, count, offset, kind, blocking);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
    return to_symbol(__func__, symbol, src, count, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count, size_t offset, cudaMemcpyKind kind) {
    return from_symbol(__func__, dst, symbol, count, offset, kind, blocking);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
    return from_symbol(__func__, dst, symbol, count, offset, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol) {
    return device_call(__func__, [&](Runtime& runtime) {
        answer(devPtr) = reinterpret_cast<void*>(variable_of(runtime, symbol, 1).address);
    });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
    return device_call(__func__, [&](Runtime& runtime) { answer(size) = variable_of(runtime, symbol, 1).size; });
}
