// CUDA's qualifiers. Outside a CUDA compilation they mean nothing, so that plain C and C++ can share headers.
#pragma once

#ifdef __CUDA__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// Clang ignores its own `managed` attribute in CUDA, so the front end looks for this annotation.
#define __managed__ __attribute__((device, annotate("managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __grid_constant__
#define __maxnreg__(count)
#define CUDARTAPI
#define CUDART_CB

// How these headers define their own functions.
#define __GRIDLENS_DEVICE static __device__ __forceinline__
#define __GRIDLENS_BOTH static __host__ __device__ __forceinline__
