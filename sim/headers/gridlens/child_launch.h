// Dynamic parallelism. Clang refuses a launch in device code, so the front end rewrites `kernel<<<grid, block>>>(...)`
// as `__gridlens_child<file, line, column, kernel>(grid, block)(...)`, and includes this header.
#pragma once

#include "child_queue.h"

#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)

/// The front end replaces each call with the hash of the kernel's symbol.
extern "C" __device__ unsigned long long __gridlens_kernel_hash(const void* __kernel);

// clang-format off
namespace __gridlens_children {

__GRIDLENS_DEVICE __gridlens_child_queue& __queue() {
    static __device__ __gridlens_child_queue __gridlens_child_launches;
    return __gridlens_child_launches;
}

template <unsigned _Bytes> struct __record { __gridlens_child_entry __entry; unsigned char __arguments[_Bytes]; };

template <unsigned _Bytes> __GRIDLENS_DEVICE void __push(__record<_Bytes>& __new) {
    __new.__entry.__bytes = sizeof __new;
    const unsigned long long __at = atomicAdd(&__queue().__used, (unsigned long long)sizeof __new);
    if (__at + sizeof __new <= __gridlens_child_queue_bytes) __builtin_memcpy(__queue().__entries + __at, &__new, sizeof __new);
}

template <class... _Parameters> struct __launch {
    __gridlens_child_entry __entry;

    /// The arguments lie end to end, as bytes. The runtime knows the size of each.
    __device__ __forceinline__ void operator()(_Parameters... __values) const {
        __record<(1 + ... + sizeof(_Parameters))> __new = {__entry};
        __pack<0>(__new.__arguments, __values...);
        __push(__new);
    }

    template <unsigned _At> __GRIDLENS_DEVICE void __pack(unsigned char*) {}
    template <unsigned _At, class _T, class... _Rest>
    __GRIDLENS_DEVICE void __pack(unsigned char* __to, const _T& __value, const _Rest&... __rest) {
        __builtin_memcpy(__to + _At, (const void*)__builtin_addressof(__value), sizeof(_T));
        __pack<_At + sizeof(_T)>(__to, __rest...);
    }
};

template <class... _Parameters> __device__ __launch<_Parameters...> __launch_of(void (*)(_Parameters...));

/// Device code may use this constant, though it may not name a kernel.
template <auto _Kernel> constexpr auto __address = _Kernel;

} // namespace __gridlens_children

template <unsigned _File, unsigned _Line, unsigned _Column, auto _Kernel>
__GRIDLENS_DEVICE auto __gridlens_child(dim3 __grid, dim3 __block, size_t __shared_bytes = 0, cudaStream_t __stream = 0) {
    return decltype(__gridlens_children::__launch_of(_Kernel)){
        {__gridlens_kernel_hash((const void*)__gridlens_children::__address<_Kernel>), __shared_bytes, __grid, __block, _File, _Line, _Column, 0,
         __stream == cudaStreamTailLaunch}};
}

// Children run one at a time, in the order of the queue, which satisfies any order that streams and events ask for.
__GRIDLENS_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t* __stream, unsigned) { return *__stream = 0, cudaSuccess; }
__GRIDLENS_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__GRIDLENS_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }
__GRIDLENS_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t* __event, unsigned) { return *__event = 0, cudaSuccess; }
__GRIDLENS_DEVICE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
__GRIDLENS_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

// A child that is refused is a finding, which its parent does not live to see.
__GRIDLENS_DEVICE cudaError_t cudaGetLastError() { return cudaSuccess; }
__GRIDLENS_DEVICE cudaError_t cudaPeekAtLastError() { return cudaSuccess; }
__GRIDLENS_DEVICE const char* cudaGetErrorString(cudaError_t __error) { return __error == cudaSuccess ? "no error" : "out of memory"; }

__GRIDLENS_DEVICE cudaError_t cudaMalloc(void** __p, size_t __bytes) {
    void* const __memory = malloc(__bytes);
    *__p = __memory;
    return __memory != nullptr || __bytes == 0 ? cudaSuccess : cudaErrorMemoryAllocation;
}
template <class _T> __GRIDLENS_DEVICE cudaError_t cudaMalloc(_T** __p, size_t __bytes) { return cudaMalloc((void**)__p, __bytes); }
__GRIDLENS_DEVICE cudaError_t cudaFree(void* __p) { return free(__p), cudaSuccess; }

__GRIDLENS_DEVICE cudaError_t cudaMemcpyAsync(void* __to, const void* __from, size_t __bytes, cudaMemcpyKind, cudaStream_t __stream = 0) {
    __gridlens_children::__launch<__gridlens_child_copy> __copy = {};
    __copy.__entry.__is_tail = __stream == cudaStreamTailLaunch;
    __copy({__to, __from, __bytes});
    return cudaSuccess;
}
