// Arithmetic and conversions in a named rounding mode. None is ever fused with its neighbours.
#pragma once

#include "../host_defines.h"
#include "libdevice.h"

// clang-format off
#define __GRIDLENS_MODE(name, Result, parameters, arguments)                              \
    extern "C" __device__ __attribute__((const)) Result __nv_##name parameters noexcept;  \
    __GRIDLENS_DEVICE Result __##name parameters { return __nv_##name arguments; }
#define __GRIDLENS_DIRECTED(name, ...)                                                    \
    __GRIDLENS_MODE(name##_rz, __VA_ARGS__) __GRIDLENS_MODE(name##_ru, __VA_ARGS__) __GRIDLENS_MODE(name##_rd, __VA_ARGS__)
#define __GRIDLENS_ROUNDED(name, Result, parameters, arguments, nearest)                  \
    __GRIDLENS_DIRECTED(name, Result, parameters, arguments)                              \
    __GRIDLENS_DEVICE Result __##name##_rn parameters { _Pragma("clang fp contract(off)") return nearest; }

#define __GRIDLENS_OPERATOR(name, T, op) __GRIDLENS_ROUNDED(name, T, (T __a, T __b), (__a, __b), __a op __b)
#define __GRIDLENS_CONVERSION(name, From, To) __GRIDLENS_ROUNDED(name, To, (From __x), (__x), __x)
#define __GRIDLENS_TO_INTEGER(name, From, To) \
    __GRIDLENS_DIRECTED(name, To, (From __x), (__x)) __GRIDLENS_MODE(name##_rn, To, (From __x), (__x))
__GRIDLENS_EACH_ROUNDED_OPERATOR(__GRIDLENS_OPERATOR)
__GRIDLENS_EACH_ROUNDED_CONVERSION(__GRIDLENS_CONVERSION)
__GRIDLENS_EACH_TO_INTEGER(__GRIDLENS_TO_INTEGER)
__GRIDLENS_ROUNDED(frcp, float, (float __x), (__x), 1 / __x)
__GRIDLENS_ROUNDED(drcp, double, (double __x), (__x), 1 / __x)
__GRIDLENS_ROUNDED(fsqrt, float, (float __x), (__x), __builtin_sqrtf(__x))
__GRIDLENS_ROUNDED(dsqrt, double, (double __x), (__x), __builtin_sqrt(__x))
__GRIDLENS_ROUNDED(fmaf, float, (float __a, float __b, float __c), (__a, __b, __c), __builtin_fmaf(__a, __b, __c))
__GRIDLENS_ROUNDED(fma, double, (double __a, double __b, double __c), (__a, __b, __c), __builtin_fma(__a, __b, __c))
__GRIDLENS_MODE(frsqrt_rn, float, (float __x), (__x))

__GRIDLENS_DEVICE double __dsub_rn(double __a, double __b) { return __dadd_rn(__a, -__b); }
__GRIDLENS_DEVICE double __dsub_rz(double __a, double __b) { return __dadd_rz(__a, -__b); }
__GRIDLENS_DEVICE double __dsub_ru(double __a, double __b) { return __dadd_ru(__a, -__b); }
__GRIDLENS_DEVICE double __dsub_rd(double __a, double __b) { return __dadd_rd(__a, -__b); }
__GRIDLENS_DEVICE double __int2double_rn(int __x) { return __x; }
__GRIDLENS_DEVICE double __uint2double_rn(unsigned __x) { return __x; }

#undef __GRIDLENS_MODE
#undef __GRIDLENS_DIRECTED
#undef __GRIDLENS_ROUNDED
#undef __GRIDLENS_OPERATOR
#undef __GRIDLENS_CONVERSION
#undef __GRIDLENS_TO_INTEGER
