// The maths library for device code. What IEEE 754 fixes exactly is an LLVM intrinsic; the rest calls libdevice.
#pragma once

#include "libdevice.h"
#include "rounding.h"

#include <math.h>

// clang-format off
#define __GRIDLENS_IMPORT extern "C" __device__ __attribute__((nothrow))
#define __GRIDLENS_FROM_LIBDEVICE(name, library_name, Result, parameters, arguments)      \
    __GRIDLENS_IMPORT __attribute__((const)) Result __nv_##library_name parameters;       \
    __GRIDLENS_DEVICE Result name parameters { return __nv_##library_name arguments; }
#define __GRIDLENS_CALL(name, ...) __GRIDLENS_FROM_LIBDEVICE(name, name, __VA_ARGS__)

#define __GRIDLENS_UNARY(name) \
    __GRIDLENS_CALL(name, double, (double __x), (__x)) __GRIDLENS_CALL(name##f, float, (float __x), (__x))
#define __GRIDLENS_BINARY(name)                                           \
    __GRIDLENS_CALL(name, double, (double __x, double __y), (__x, __y))   \
    __GRIDLENS_CALL(name##f, float, (float __x, float __y), (__x, __y))
#define __GRIDLENS_FAST(name) __GRIDLENS_FROM_LIBDEVICE(__##name##f, fast_##name##f, float, (float __x), (__x))
__GRIDLENS_EACH_STANDARD_UNARY(__GRIDLENS_UNARY)
__GRIDLENS_EACH_EXTRA_UNARY(__GRIDLENS_UNARY)
__GRIDLENS_EACH_STANDARD_BINARY(__GRIDLENS_BINARY)
__GRIDLENS_EACH_FAST_UNARY(__GRIDLENS_FAST)
__GRIDLENS_BINARY(rhypot)
__GRIDLENS_FROM_LIBDEVICE(__powf, fast_powf, float, (float __x, float __y), (__x, __y))
__GRIDLENS_FROM_LIBDEVICE(__fdividef, fast_fdividef, float, (float __x, float __y), (__x, __y))

// The rest of each precision. `f` is the suffix of its names. libdevice writes only to variables of our own, so that
// the store through the program's pointer can be checked.
#define __GRIDLENS_PRECISION(T, f)                                                                                    \
    __GRIDLENS_EXACT(T, f, ceil) __GRIDLENS_EXACT(T, f, fabs) __GRIDLENS_EXACT(T, f, floor)                           \
    __GRIDLENS_EXACT(T, f, nearbyint) __GRIDLENS_EXACT(T, f, rint) __GRIDLENS_EXACT(T, f, round)                      \
    __GRIDLENS_EXACT(T, f, sqrt) __GRIDLENS_EXACT(T, f, trunc)                                                        \
    __GRIDLENS_DEVICE T copysign##f(T __x, T __y) { return __builtin_copysign##f(__x, __y); }                         \
    __GRIDLENS_DEVICE T fmin##f(T __x, T __y) { return __builtin_fmin##f(__x, __y); }                                 \
    __GRIDLENS_DEVICE T fmax##f(T __x, T __y) { return __builtin_fmax##f(__x, __y); }                                 \
    __GRIDLENS_DEVICE T fma##f(T __x, T __y, T __z) { return __builtin_fma##f(__x, __y, __z); }                       \
    __GRIDLENS_DEVICE T fdivide##f(T __x, T __y) { return __x / __y; }                                                \
    __GRIDLENS_DEVICE T nan##f(const char*) { return __builtin_nan##f(""); }                                          \
    __GRIDLENS_DEVICE T powi##f(T __x, int __n) { return pow##f(__x, T(__n)); }                                       \
    __GRIDLENS_DEVICE long long llrint##f(T __x) { return __##T##2ll_rn(__x); }                                       \
    __GRIDLENS_DEVICE long lrint##f(T __x) { return llrint##f(__x); }                                                 \
    __GRIDLENS_DEVICE long long llround##f(T __x) { return __##T##2ll_rz(round##f(__x)); }                            \
    __GRIDLENS_DEVICE long lround##f(T __x) { return llround##f(__x); }                                               \
    __GRIDLENS_CALL(ilogb##f, int, (T __x), (__x))                                                                    \
    __GRIDLENS_CALL(ldexp##f, T, (T __x, int __n), (__x, __n))                                                        \
    __GRIDLENS_CALL(jn##f, T, (int __n, T __x), (__n, __x))                                                           \
    __GRIDLENS_CALL(yn##f, T, (int __n, T __x), (__n, __x))                                                           \
    __GRIDLENS_CALL(norm3d##f, T, (T __x, T __y, T __z), (__x, __y, __z))                                             \
    __GRIDLENS_CALL(rnorm3d##f, T, (T __x, T __y, T __z), (__x, __y, __z))                                            \
    __GRIDLENS_CALL(norm4d##f, T, (T __x, T __y, T __z, T __w), (__x, __y, __z, __w))                                 \
    __GRIDLENS_CALL(rnorm4d##f, T, (T __x, T __y, T __z, T __w), (__x, __y, __z, __w))                                \
    __GRIDLENS_DEVICE T norm##f(int __count, const T* __p) {                                                          \
        T __length = 0;                                                                                               \
        for (int __i = 0; __i != __count; ++__i) __length = hypot##f(__length, __p[__i]);                             \
        return __length;                                                                                              \
    }                                                                                                                 \
    __GRIDLENS_DEVICE T rnorm##f(int __count, const T* __p) { return 1 / norm##f(__count, __p); }                     \
    __GRIDLENS_DEVICE T scalbn##f(T __x, int __n) { return ldexp##f(__x, __n); }                                      \
    __GRIDLENS_DEVICE T scalbln##f(T __x, long __n) {                                                                 \
        return ldexp##f(__x, __builtin_elementwise_min(__builtin_elementwise_max(__n, -9999L), 9999L));               \
    }                                                                                                                 \
    __GRIDLENS_DEVICE void sincos##f(T __x, T* __s, T* __c) { *__s = sin##f(__x), *__c = cos##f(__x); }               \
    __GRIDLENS_DEVICE void sincospi##f(T __x, T* __s, T* __c) { *__s = sinpi##f(__x), *__c = cospi##f(__x); }         \
    __GRIDLENS_DEVICE T modf##f(T __x, T* __whole) {                                                                  \
        *__whole = trunc##f(__x);                                                                                     \
        return copysign##f(__builtin_isinf(__x) ? T(0) : __x - trunc##f(__x), __x);                                   \
    }                                                                                                                 \
    __GRIDLENS_IMPORT T __nv_frexp##f(T, int*);                                                                       \
    __GRIDLENS_DEVICE T frexp##f(T __x, int* __exponent) {                                                            \
        int __own;                                                                                                    \
        T __result = __nv_frexp##f(__x, &__own);                                                                      \
        return *__exponent = __own, __result;                                                                         \
    }                                                                                                                 \
    __GRIDLENS_IMPORT T __nv_remquo##f(T, T, int*);                                                                   \
    __GRIDLENS_DEVICE T remquo##f(T __x, T __y, int* __quotient) {                                                    \
        int __own;                                                                                                    \
        T __result = __nv_remquo##f(__x, __y, &__own);                                                                \
        return *__quotient = __own, __result;                                                                         \
    }                                                                                                                 \
    __GRIDLENS_DEVICE int __isinf##f(T __x) { return __builtin_isinf(__x); }                                          \
    __GRIDLENS_DEVICE int __isnan##f(T __x) { return __builtin_isnan(__x); }
#define __GRIDLENS_EXACT(T, f, name) __GRIDLENS_DEVICE T name##f(T __x) { return __builtin_##name##f(__x); }
__GRIDLENS_PRECISION(double, )
__GRIDLENS_PRECISION(float, f)

__GRIDLENS_DEVICE int __isfinited(double __x) { return __builtin_isfinite(__x); }
__GRIDLENS_DEVICE int __finitef(float __x) { return __builtin_isfinite(__x); }
__GRIDLENS_DEVICE int __signbitd(double __x) { return __builtin_signbit(__x); }
__GRIDLENS_DEVICE int __signbitf(float __x) { return __builtin_signbit(__x); }
__GRIDLENS_DEVICE float __saturatef(float __x) { return __x > 0 ? fminf(__x, 1) : 0; }
__GRIDLENS_DEVICE float __tanhf(float __x) { return tanhf(__x); }
__GRIDLENS_DEVICE void __sincosf(float __x, float* __s, float* __c) { *__s = __sinf(__x), *__c = __cosf(__x); }
__GRIDLENS_DEVICE int abs(int __x) { return __builtin_elementwise_abs(__x); }
__GRIDLENS_DEVICE long labs(long __x) { return __builtin_elementwise_abs(__x); }
__GRIDLENS_DEVICE long long llabs(long long __x) { return __builtin_elementwise_abs(__x); }

// The overloads for float that Clang's header below leaves to CUDA's.
#define __GRIDLENS_OVERLOAD(name) __GRIDLENS_DEVICE auto name(float __x) -> decltype(name##f(__x)) { return name##f(__x); }
#define __GRIDLENS_OVERLOAD_2(name, Second) __GRIDLENS_DEVICE float name(float __x, Second __y) { return name##f(__x, __y); }
__GRIDLENS_EACH_EXTRA_UNARY(__GRIDLENS_OVERLOAD)
__GRIDLENS_OVERLOAD(acosh) __GRIDLENS_OVERLOAD(asinh) __GRIDLENS_OVERLOAD(atanh) __GRIDLENS_OVERLOAD(cbrt)
__GRIDLENS_OVERLOAD(erf) __GRIDLENS_OVERLOAD(erfc) __GRIDLENS_OVERLOAD(exp10) __GRIDLENS_OVERLOAD(exp2)
__GRIDLENS_OVERLOAD(expm1) __GRIDLENS_OVERLOAD(ilogb) __GRIDLENS_OVERLOAD(lgamma) __GRIDLENS_OVERLOAD(llrint)
__GRIDLENS_OVERLOAD(llround) __GRIDLENS_OVERLOAD(log1p) __GRIDLENS_OVERLOAD(log2) __GRIDLENS_OVERLOAD(logb)
__GRIDLENS_OVERLOAD(lrint) __GRIDLENS_OVERLOAD(lround) __GRIDLENS_OVERLOAD(nearbyint) __GRIDLENS_OVERLOAD(rint)
__GRIDLENS_OVERLOAD(round) __GRIDLENS_OVERLOAD(tgamma) __GRIDLENS_OVERLOAD(trunc)
__GRIDLENS_OVERLOAD_2(copysign, float) __GRIDLENS_OVERLOAD_2(fdim, float) __GRIDLENS_OVERLOAD_2(fmax, float)
__GRIDLENS_OVERLOAD_2(fmin, float) __GRIDLENS_OVERLOAD_2(hypot, float) __GRIDLENS_OVERLOAD_2(nextafter, float)
__GRIDLENS_OVERLOAD_2(remainder, float) __GRIDLENS_OVERLOAD_2(scalbln, long) __GRIDLENS_OVERLOAD_2(scalbn, int)
__GRIDLENS_DEVICE float fma(float __x, float __y, float __z) { return fmaf(__x, __y, __z); }
__GRIDLENS_DEVICE float remquo(float __x, float __y, int* __quotient) { return remquof(__x, __y, __quotient); }
__GRIDLENS_DEVICE void sincos(float __x, float* __s, float* __c) { sincosf(__x, __s, __c); }
__GRIDLENS_DEVICE void sincospi(float __x, float* __s, float* __c) { sincospif(__x, __s, __c); }

#include <__clang_cuda_cmath.h>

// What follows is for the host too. These are templates so that a program's own function of the name takes precedence.
#define __GRIDLENS_EXTREMES(A, B, Result, least, greatest)                                                            \
    template <int = 0> __GRIDLENS_BOTH Result min(A __a, B __b) { return least((Result)__a, (Result)__b); }           \
    template <int = 0> __GRIDLENS_BOTH Result max(A __a, B __b) { return greatest((Result)__a, (Result)__b); }
#define __GRIDLENS_PAIRS(Narrow, Wide, ...)                                                                           \
    __GRIDLENS_EXTREMES(Narrow, Narrow, Narrow, __VA_ARGS__) __GRIDLENS_EXTREMES(Wide, Wide, Wide, __VA_ARGS__)       \
    __GRIDLENS_EXTREMES(Narrow, Wide, Wide, __VA_ARGS__) __GRIDLENS_EXTREMES(Wide, Narrow, Wide, __VA_ARGS__)
__GRIDLENS_PAIRS(int, unsigned, __builtin_elementwise_min, __builtin_elementwise_max)
__GRIDLENS_PAIRS(long, unsigned long, __builtin_elementwise_min, __builtin_elementwise_max)
__GRIDLENS_PAIRS(long long, unsigned long long, __builtin_elementwise_min, __builtin_elementwise_max)
__GRIDLENS_PAIRS(float, double, __builtin_elementwise_min, __builtin_elementwise_max)
#define __GRIDLENS_NAMED_EXTREMES(prefix, T)                                              \
    template <int = 0> __GRIDLENS_BOTH T prefix##min(T __a, T __b) { return min(__a, __b); } \
    template <int = 0> __GRIDLENS_BOTH T prefix##max(T __a, T __b) { return max(__a, __b); }
__GRIDLENS_NAMED_EXTREMES(u, unsigned)
__GRIDLENS_NAMED_EXTREMES(ll, long long)
__GRIDLENS_NAMED_EXTREMES(ull, unsigned long long)

#define __GRIDLENS_ON_HOST(name, result)                                                  \
    template <int = 0> static inline double name(double __x) { return result; }           \
    template <int = 0> static inline float name##f(float __x) { return name(double(__x)); }
__GRIDLENS_ON_HOST(rsqrt, 1 / sqrt(__x))
__GRIDLENS_ON_HOST(rcbrt, 1 / cbrt(__x))
__GRIDLENS_ON_HOST(normcdf, erfc(-__x * M_SQRT1_2) / 2)
__GRIDLENS_ON_HOST(sinpi, __x == rint(__x) ? 0 * __x : sinl(M_PIl * remainder(__x, 2)))
__GRIDLENS_ON_HOST(cospi, sinpi(0.5 - fabs(remainder(__x, 2))))

// Newton's method on the logarithm of erfc, which is concave, so it converges from the right without overshooting.
static inline long double __gridlens_erfcinv(long double __y) {
    if (__y > 1) return -__gridlens_erfcinv(2 - __y);
    if (!(__y > 0)) return __y == 0 ? HUGE_VALL : NAN;
    long double __x = sqrtl(-logl(__y));
    for (int __step = 0; __step < 12; ++__step)
        __x += logl(erfcl(__x) / __y) * erfcl(__x) * expl(__x * __x) / M_2_SQRTPIl;
    return __x;
}
// 1 - y loses the digits of a small y, which a step on erf itself brings back.
static inline long double __gridlens_erfinv(long double __y) {
    if (fabsl(__y) < 1e-9L) return __y / M_2_SQRTPIl;
    long double __x = __gridlens_erfcinv(1 - __y);
    return fabsl(__y) < 0.5L ? __x - (erfl(__x) - __y) * expl(__x * __x) / M_2_SQRTPIl : __x;
}
__GRIDLENS_ON_HOST(erfinv, __gridlens_erfinv(__x))
__GRIDLENS_ON_HOST(erfcinv, __gridlens_erfcinv(__x))
__GRIDLENS_ON_HOST(normcdfinv, -M_SQRT2l * __gridlens_erfcinv(2.0L * __x))
