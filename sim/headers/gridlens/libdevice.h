// The functions that device code takes from libdevice, by family. The simulator builds its own from the same lists.
// Each NAME stands for __nv_NAME on doubles and __nv_NAMEf on floats.
#pragma once

// clang-format off
#define __GRIDLENS_EACH_STANDARD_UNARY(apply)                                                                    \
    apply(acos) apply(acosh) apply(asin) apply(asinh) apply(atan) apply(atanh) apply(cbrt) apply(cos)            \
    apply(cosh) apply(erf) apply(erfc) apply(exp) apply(exp10) apply(exp2) apply(expm1) apply(j0) apply(j1)      \
    apply(lgamma) apply(log) apply(log10) apply(log1p) apply(log2) apply(logb) apply(sin) apply(sinh)            \
    apply(tan) apply(tanh) apply(tgamma) apply(y0) apply(y1)

#define __GRIDLENS_EACH_STANDARD_BINARY(apply) \
    apply(atan2) apply(fdim) apply(fmod) apply(hypot) apply(nextafter) apply(pow) apply(remainder)

// CUDA's additions to the C library.
#define __GRIDLENS_EACH_EXTRA_UNARY(apply)                                                                       \
    apply(cospi) apply(cyl_bessel_i0) apply(cyl_bessel_i1) apply(erfcinv) apply(erfcx) apply(erfinv)             \
    apply(normcdf) apply(normcdfinv) apply(rcbrt) apply(rsqrt) apply(sinpi)

// The approximations __cosf and the like, which are __nv_fast_NAMEf.
#define __GRIDLENS_EACH_FAST_UNARY(apply) \
    apply(cos) apply(exp) apply(exp10) apply(log) apply(log10) apply(log2) apply(sin) apply(tan)

// These have three forms each: __nv_NAME_rz, _ru and _rd. Rounding to nearest needs no library.
#define __GRIDLENS_EACH_ROUNDED_OPERATOR(apply)                                                                  \
    apply(fadd, float, +) apply(fsub, float, -) apply(fmul, float, *) apply(fdiv, float, /)                      \
    apply(dadd, double, +) apply(dmul, double, *) apply(ddiv, double, /)

#define __GRIDLENS_EACH_ROUNDED_CONVERSION(apply)                                                                \
    apply(double2float, double, float) apply(int2float, int, float) apply(uint2float, unsigned, float)           \
    apply(ll2float, long long, float) apply(ull2float, unsigned long long, float)                                \
    apply(ll2double, long long, double) apply(ull2double, unsigned long long, double)

// These have all four forms, and saturate.
#define __GRIDLENS_EACH_TO_INTEGER(apply)                                                                        \
    apply(float2int, float, int) apply(float2uint, float, unsigned) apply(float2ll, float, long long)            \
    apply(float2ull, float, unsigned long long) apply(double2int, double, int)                                   \
    apply(double2uint, double, unsigned) apply(double2ll, double, long long)                                     \
    apply(double2ull, double, unsigned long long)
