// A thread's position, barriers, fences and clocks.
#pragma once

#include "../vector_types.h"

// The front end turns each read of these into a read of the GPU's special register.
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

// clang-format off
// __syncthreads is built into Clang.
__GRIDLENS_DEVICE int __syncthreads_count(int __predicate) { return __nvvm_bar0_popc(__predicate); }
__GRIDLENS_DEVICE int __syncthreads_and(int __predicate) { return __nvvm_bar0_and(__predicate); }
__GRIDLENS_DEVICE int __syncthreads_or(int __predicate) { return __nvvm_bar0_or(__predicate); }

__GRIDLENS_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
__GRIDLENS_DEVICE void __threadfence() { __nvvm_membar_gl(); }
__GRIDLENS_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

__GRIDLENS_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }
__GRIDLENS_DEVICE long clock() { return __nvvm_read_ptx_sreg_clock64(); }
// A sleep may last anything from no time to twice what was asked.
__GRIDLENS_DEVICE void __nanosleep(unsigned) {}
__GRIDLENS_DEVICE void __trap() { __builtin_trap(); }
__GRIDLENS_DEVICE void __brkpt() { __builtin_trap(); }

// A launch starts only when the one before it has finished, so there is nothing to signal or to wait for.
__GRIDLENS_DEVICE void cudaGridDependencySynchronize() {}
__GRIDLENS_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}

// Which memory a pointer leads to, and its address there.
#define __GRIDLENS_SPACE(Name, name, ptx_name, number)                                                        \
    __GRIDLENS_DEVICE unsigned __is##Name(const void* __p) { return __nvvm_isspacep_##ptx_name(__p); }        \
    __GRIDLENS_DEVICE size_t __cvta_generic_to_##name(const void* __p) {                                      \
        return (size_t)(const __attribute__((address_space(number))) void*)__p;                               \
    }                                                                                                         \
    __GRIDLENS_DEVICE void* __cvta_##name##_to_generic(size_t __address) {                                    \
        return (void*)(__attribute__((address_space(number))) void*)__address;                                \
    }
__GRIDLENS_SPACE(Global, global, global, 1) __GRIDLENS_SPACE(Shared, shared, shared, 3)
__GRIDLENS_SPACE(Constant, constant, const, 4) __GRIDLENS_SPACE(Local, local, local, 5)
#undef __GRIDLENS_SPACE

// Hints to the caches, which change no result.
#define __GRIDLENS_LOAD(name) template <class _T> __GRIDLENS_DEVICE _T name(const _T* __p) { return *__p; }
#define __GRIDLENS_STORE(name) \
    template <class _T, class _V> __GRIDLENS_DEVICE void name(_T* __p, _V __value) { *__p = __value; }
__GRIDLENS_LOAD(__ldg) __GRIDLENS_LOAD(__ldca) __GRIDLENS_LOAD(__ldcg) __GRIDLENS_LOAD(__ldcs)
__GRIDLENS_LOAD(__ldlu) __GRIDLENS_LOAD(__ldcv)
__GRIDLENS_STORE(__stwb) __GRIDLENS_STORE(__stcg) __GRIDLENS_STORE(__stcs) __GRIDLENS_STORE(__stwt)
#undef __GRIDLENS_LOAD
#undef __GRIDLENS_STORE
