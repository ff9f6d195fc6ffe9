// The CUDA runtime API, with the overloads that spare C++ programs a cast.
#pragma once

#include "cuda_runtime_api.h"
#include "gridlens/launch_attributes.h"
#include "gridlens/texture_api.h"
#include "vector_functions.h"

// Sample code tests this to learn whether the runtime is declared.
#define __CUDA_RUNTIME_H__

#ifdef __cplusplus
// clang-format off
#define __GRIDLENS_TYPED template <class _T> static inline cudaError_t

__GRIDLENS_TYPED cudaMalloc(_T** __p, size_t __bytes) { return ::cudaMalloc((void**)__p, __bytes); }
__GRIDLENS_TYPED cudaMallocAsync(_T** __p, size_t __bytes, cudaStream_t __stream) {
    return ::cudaMallocAsync((void**)__p, __bytes, __stream);
}
__GRIDLENS_TYPED cudaMallocPitch(_T** __p, size_t* __pitch, size_t __width, size_t __height) {
    return ::cudaMallocPitch((void**)__p, __pitch, __width, __height);
}
__GRIDLENS_TYPED cudaMallocManaged(_T** __p, size_t __bytes, unsigned __flags = cudaMemAttachGlobal) {
    return ::cudaMallocManaged((void**)__p, __bytes, __flags);
}
__GRIDLENS_TYPED cudaHostAlloc(_T** __p, size_t __bytes, unsigned __flags) {
    return ::cudaHostAlloc((void**)__p, __bytes, __flags);
}
__GRIDLENS_TYPED cudaMallocHost(_T** __p, size_t __bytes) { return ::cudaMallocHost((void**)__p, __bytes); }
__GRIDLENS_TYPED cudaMallocHost(_T** __p, size_t __bytes, unsigned __flags) {
    return ::cudaHostAlloc((void**)__p, __bytes, __flags);
}
__GRIDLENS_TYPED cudaHostGetDevicePointer(_T** __p, void* __host, unsigned __flags) {
    return ::cudaHostGetDevicePointer((void**)__p, __host, __flags);
}
static inline cudaError_t cudaEventCreate(cudaEvent_t* __event, unsigned __flags) {
    return ::cudaEventCreateWithFlags(__event, __flags);
}

// A __device__ or __constant__ variable is known by the address of its shadow on the host.
__GRIDLENS_TYPED cudaMemcpyToSymbol(const _T& __symbol, const void* __from, size_t __bytes, size_t __offset = 0,
                                    cudaMemcpyKind __kind = cudaMemcpyHostToDevice) {
    return ::cudaMemcpyToSymbol((const void*)&__symbol, __from, __bytes, __offset, __kind);
}
__GRIDLENS_TYPED cudaMemcpyFromSymbol(void* __to, const _T& __symbol, size_t __bytes, size_t __offset = 0,
                                      cudaMemcpyKind __kind = cudaMemcpyDeviceToHost) {
    return ::cudaMemcpyFromSymbol(__to, (const void*)&__symbol, __bytes, __offset, __kind);
}
__GRIDLENS_TYPED cudaMemcpyToSymbolAsync(const _T& __symbol, const void* __from, size_t __bytes, size_t __offset = 0,
                                         cudaMemcpyKind __kind = cudaMemcpyHostToDevice, cudaStream_t __stream = 0) {
    return ::cudaMemcpyToSymbolAsync((const void*)&__symbol, __from, __bytes, __offset, __kind, __stream);
}
__GRIDLENS_TYPED cudaMemcpyFromSymbolAsync(void* __to, const _T& __symbol, size_t __bytes, size_t __offset = 0,
                                           cudaMemcpyKind __kind = cudaMemcpyDeviceToHost, cudaStream_t __stream = 0) {
    return ::cudaMemcpyFromSymbolAsync(__to, (const void*)&__symbol, __bytes, __offset, __kind, __stream);
}
__GRIDLENS_TYPED cudaGetSymbolAddress(void** __p, const _T& __symbol) {
    return ::cudaGetSymbolAddress(__p, (const void*)&__symbol);
}
__GRIDLENS_TYPED cudaGetSymbolSize(size_t* __bytes, const _T& __symbol) {
    return ::cudaGetSymbolSize(__bytes, (const void*)&__symbol);
}

__GRIDLENS_TYPED cudaLaunchKernel(_T* __kernel, dim3 __grid, dim3 __block, void** __arguments, size_t __shared = 0,
                                  cudaStream_t __stream = 0) {
    return ::cudaLaunchKernel((const void*)__kernel, __grid, __block, __arguments, __shared, __stream);
}
__GRIDLENS_TYPED cudaLaunchCooperativeKernel(_T* __kernel, dim3 __grid, dim3 __block, void** __arguments,
                                             size_t __shared = 0, cudaStream_t __stream = 0) {
    return ::cudaLaunchCooperativeKernel((const void*)__kernel, __grid, __block, __arguments, __shared, __stream);
}
__GRIDLENS_TYPED cudaFuncSetAttribute(_T* __kernel, cudaFuncAttribute __attribute_to_set, int __value) {
    return ::cudaFuncSetAttribute((const void*)__kernel, __attribute_to_set, __value);
}
__GRIDLENS_TYPED cudaFuncGetAttributes(cudaFuncAttributes* __attributes, _T* __kernel) {
    return ::cudaFuncGetAttributes(__attributes, (const void*)__kernel);
}
__GRIDLENS_TYPED cudaFuncSetCacheConfig(_T* __kernel, cudaFuncCache __config) {
    return ::cudaFuncSetCacheConfig((const void*)__kernel, __config);
}
__GRIDLENS_TYPED cudaFuncSetSharedMemConfig(_T* __kernel, cudaSharedMemConfig __config) {
    return ::cudaFuncSetSharedMemConfig((const void*)__kernel, __config);
}
__GRIDLENS_TYPED cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* __blocks, _T __kernel, int __block, size_t __shared) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(__blocks, (const void*)__kernel, __block, __shared);
}
__GRIDLENS_TYPED cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* __blocks, _T __kernel, int __block,
                                                                        size_t __shared, unsigned __flags) {
    return ::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(__blocks, (const void*)__kernel, __block, __shared,
                                                                    __flags);
}
__GRIDLENS_TYPED cudaOccupancyMaxPotentialBlockSize(int* __grid, int* __block, _T __kernel, size_t __shared = 0,
                                                    int __largest_block = 0) {
    return ::__cudaOccupancyMaxPotentialBlockSize(__grid, __block, (const void*)__kernel, __shared, __largest_block);
}
template <class _T, class _Bytes>
static inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* __grid, int* __block, _T __kernel,
                                                                         _Bytes __shared_for, int __largest_block = 0) {
    int __best_blocks = 0, __device = 0, __processors = 0;
    *__block = 0;
    for (int __threads = __largest_block > 0 && __largest_block < 1024 ? __largest_block : 1024; __threads > 0;
         __threads = (__threads - 1) / 32 * 32) {
        int __blocks = 0;
        if (cudaError_t __error = ::cudaOccupancyMaxActiveBlocksPerMultiprocessor(&__blocks, (const void*)__kernel,
                                                                                  __threads, __shared_for(__threads)))
            return __error;
        if (__blocks * __threads > __best_blocks * *__block) __best_blocks = __blocks, *__block = __threads;
    }
    cudaError_t __error = ::cudaDeviceGetAttribute(&__processors, cudaDevAttrMultiProcessorCount, __device);
    *__grid = __best_blocks * __processors;
    return __error;
}

#undef __GRIDLENS_TYPED
#endif
