// char1 to double4, with the alignments that they have on a GPU, and dim3.
#pragma once

#include "host_defines.h"

// clang-format off
#define __GRIDLENS_EACH_VECTOR(apply)                                                                     \
    apply(char, signed char) apply(uchar, unsigned char) apply(short, short) apply(ushort, unsigned short) \
    apply(int, int) apply(uint, unsigned int) apply(long, long) apply(ulong, unsigned long)               \
    apply(longlong, long long) apply(ulonglong, unsigned long long) apply(float, float) apply(double, double)

#define __GRIDLENS_VECTOR_TYPES(name, T)                                                                  \
    typedef struct name##1 { T x; } name##1;                                                              \
    typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2;                                  \
    typedef struct name##3 { T x, y, z; } name##3;                                                        \
    typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4;
// clang-format on

__GRIDLENS_EACH_VECTOR(__GRIDLENS_VECTOR_TYPES)
#undef __GRIDLENS_VECTOR_TYPES

// CUDA 13's forms of the widest ones, which name their alignment.
// clang-format off
#define __GRIDLENS_EACH_WIDE_VECTOR(apply)                                                                \
    apply(long, long) apply(ulong, unsigned long) apply(longlong, long long)                              \
    apply(ulonglong, unsigned long long) apply(double, double)
#define __GRIDLENS_WIDE_TYPES(name, T)                                                                    \
    typedef struct __align__(16) name##4_16a { T x, y, z, w; } name##4_16a;                               \
    typedef struct __align__(32) name##4_32a { T x, y, z, w; } name##4_32a;
__GRIDLENS_EACH_WIDE_VECTOR(__GRIDLENS_WIDE_TYPES)
#undef __GRIDLENS_WIDE_TYPES
// clang-format on

typedef struct dim3 {
    unsigned int x, y, z;
#ifdef __cplusplus
    __host__ __device__ constexpr dim3(unsigned int __x = 1, unsigned int __y = 1, unsigned int __z = 1)
        : x(__x), y(__y), z(__z) {}
    __host__ __device__ constexpr dim3(uint3 __v) : x(__v.x), y(__v.y), z(__v.z) {}
    __host__ __device__ constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
