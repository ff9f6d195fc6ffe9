#include "sim/runtime/api/entry_points.h"

#include "sim/device/host_hooks.h"
#include "sim/runtime/api/kernels.h"
#include "sim/runtime/host_blocks.h"
#include "sim/runtime/pointer_bases.h"
#include "sim/runtime/runtime.h"

namespace gridlens::runtime {
namespace {

void mark_caller(std::uint32_t file, std::uint32_t line, std::uint32_t column) {
    Runtime::caller() = {file, line, column};
    forget_host_variables();
}

cudaError_t (*const prefetch_to_device)(const void*, size_t, int, cudaStream_t) = cudaMemPrefetchAsync;
cudaError_t (*const advise_for_device)(const void*, size_t, cudaMemoryAdvise, int) = cudaMemAdvise;

} // namespace

#define ENTRY(function) EntryPoint(#function, function)

void* find_entry_point(std::string_view name) {
    static const EntryPoint entry_points[] = {
        {mark_caller_symbol, mark_caller},
        {"cudaMemPrefetchAsync", prefetch_to_device},
        {"cudaMemAdvise", advise_for_device},
        ENTRY(cudaGetLastError),
        ENTRY(cudaPeekAtLastError),
        ENTRY(cudaGetErrorName),
        ENTRY(cudaGetErrorString),
        ENTRY(cudaGetDeviceCount),
        ENTRY(cudaGetDevice),
        ENTRY(cudaSetDevice),
        ENTRY(cudaChooseDevice),
        ENTRY(cudaGetDeviceProperties),
        ENTRY(cudaDeviceGetAttribute),
        ENTRY(cudaSetDeviceFlags),
        ENTRY(cudaGetDeviceFlags),
        ENTRY(cudaDeviceSetLimit),
        ENTRY(cudaDeviceGetLimit),
        ENTRY(cudaDeviceSetCacheConfig),
        ENTRY(cudaDeviceGetCacheConfig),
        ENTRY(cudaDeviceSetSharedMemConfig),
        ENTRY(cudaDeviceGetSharedMemConfig),
        ENTRY(cudaDeviceGetStreamPriorityRange),
        ENTRY(cudaDeviceCanAccessPeer),
        ENTRY(cudaDeviceEnablePeerAccess),
        ENTRY(cudaDeviceDisablePeerAccess),
        ENTRY(cudaDeviceSynchronize),
        ENTRY(cudaDeviceReset),
        ENTRY(cudaDriverGetVersion),
        ENTRY(cudaRuntimeGetVersion),
        ENTRY(cudaProfilerStart),
        ENTRY(cudaProfilerStop),
        ENTRY(cudaMalloc),
        ENTRY(cudaMallocAsync),
        ENTRY(cudaMallocPitch),
        ENTRY(cudaMalloc3D),
        ENTRY(cudaMallocManaged),
        ENTRY(cudaMallocHost),
        ENTRY(cudaHostAlloc),
        ENTRY(cudaHostRegister),
        ENTRY(cudaHostUnregister),
        ENTRY(cudaHostGetDevicePointer),
        ENTRY(cudaFree),
        ENTRY(cudaFreeAsync),
        ENTRY(cudaFreeHost),
        ENTRY(cudaMemGetInfo),
        ENTRY(cudaPointerGetAttributes),
        ENTRY(cudaMemPrefetchAsync_v2),
        ENTRY(cudaMemAdvise_v2),
        ENTRY(cudaStreamAttachMemAsync),
        ENTRY(cudaMemcpy),
        ENTRY(cudaMemcpyAsync),
        ENTRY(cudaMemcpyPeer),
        ENTRY(cudaMemcpy2D),
        ENTRY(cudaMemcpy2DAsync),
        ENTRY(cudaMemcpy3D),
        ENTRY(cudaMemcpy3DAsync),
        ENTRY(cudaMemset),
        ENTRY(cudaMemsetAsync),
        ENTRY(cudaMemset2D),
        ENTRY(cudaMemset2DAsync),
        ENTRY(cudaMemset3D),
        ENTRY(cudaMemset3DAsync),
        ENTRY(cudaMemcpyToSymbol),
        ENTRY(cudaMemcpyFromSymbol),
        ENTRY(cudaMemcpyToSymbolAsync),
        ENTRY(cudaMemcpyFromSymbolAsync),
        ENTRY(cudaGetSymbolAddress),
        ENTRY(cudaGetSymbolSize),
        ENTRY(cudaStreamCreate),
        ENTRY(cudaStreamCreateWithFlags),
        ENTRY(cudaStreamCreateWithPriority),
        ENTRY(cudaStreamGetFlags),
        ENTRY(cudaStreamGetPriority),
        ENTRY(cudaStreamDestroy),
        ENTRY(cudaStreamSynchronize),
        ENTRY(cudaStreamQuery),
        ENTRY(cudaStreamWaitEvent),
        ENTRY(cudaStreamAddCallback),
        ENTRY(cudaLaunchHostFunc),
        ENTRY(cudaEventCreate),
        ENTRY(cudaEventCreateWithFlags),
        ENTRY(cudaEventDestroy),
        ENTRY(cudaEventRecord),
        ENTRY(cudaEventRecordWithFlags),
        ENTRY(cudaEventSynchronize),
        ENTRY(cudaEventQuery),
        ENTRY(cudaEventElapsedTime),
        ENTRY(cudaLaunchKernel),
        ENTRY(cudaLaunchCooperativeKernel),
        ENTRY(cudaFuncSetAttribute),
        ENTRY(cudaFuncGetAttributes),
        ENTRY(cudaFuncSetCacheConfig),
        ENTRY(cudaFuncSetSharedMemConfig),
        ENTRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor),
        ENTRY(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags),
        ENTRY(__cudaOccupancyMaxPotentialBlockSize),
        ENTRY(__cudaPushCallConfiguration),
        ENTRY(cudaThreadSynchronize),
        ENTRY(cudaThreadExit),
        ENTRY(cudaThreadSetLimit),
        ENTRY(cudaThreadGetLimit),
        ENTRY(cudaThreadSetCacheConfig),
        ENTRY(__cudaRegisterFatBinary),
        ENTRY(__cudaRegisterFatBinaryEnd),
        ENTRY(__cudaUnregisterFatBinary),
        ENTRY(__cudaRegisterFunction),
        ENTRY(__cudaRegisterVar),
        ENTRY(__cudaPopCallConfiguration),
    };
    for (const auto table : {std::span<const EntryPoint>(entry_points), host_process_entry_points(),
                             host_block_entry_points(), pointer_base_entry_points()}) {
        for (const EntryPoint& entry : table) {
            if (entry.name == name) return entry.address;
        }
    }
    return nullptr;
}

} // namespace gridlens::runtime
