// Complex numbers as pairs of floats or doubles.
#pragma once

#include "vector_functions.h"

#include <math.h>

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

// clang-format off
#define __GRIDLENS_COMPLEX(Pair, T, f)                                                                                \
    __GRIDLENS_BOTH Pair make_##Pair(T __re, T __im) { return make_##T##2(__re, __im); }            \
    __GRIDLENS_BOTH T cuCreal##f(Pair __a) { return __a.x; }                                                          \
    __GRIDLENS_BOTH T cuCimag##f(Pair __a) { return __a.y; }                                                          \
    __GRIDLENS_BOTH T cuCabs##f(Pair __a) { return hypot##f(__a.x, __a.y); }                                          \
    __GRIDLENS_BOTH Pair cuConj##f(Pair __a) { return make_##Pair(__a.x, -__a.y); }                                   \
    __GRIDLENS_BOTH Pair cuCadd##f(Pair __a, Pair __b) { return make_##Pair(__a.x + __b.x, __a.y + __b.y); }          \
    __GRIDLENS_BOTH Pair cuCsub##f(Pair __a, Pair __b) { return make_##Pair(__a.x - __b.x, __a.y - __b.y); }          \
    __GRIDLENS_BOTH Pair cuCmul##f(Pair __a, Pair __b) {                                                              \
        return make_##Pair(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);                             \
    }                                                                                                                 \
    __GRIDLENS_BOTH Pair cuCfma##f(Pair __a, Pair __b, Pair __c) { return cuCadd##f(cuCmul##f(__a, __b), __c); }      \
    __GRIDLENS_BOTH Pair cuCdiv##f(Pair __a, Pair __b) {                                                              \
        T __length = cuCabs##f(__b);                                                                                  \
        Pair __turned = cuCmul##f(__a, make_##Pair(__b.x / __length, -__b.y / __length));                             \
        return make_##Pair(__turned.x / __length, __turned.y / __length);                                             \
    }
__GRIDLENS_COMPLEX(cuFloatComplex, float, f)
__GRIDLENS_COMPLEX(cuDoubleComplex, double, )
#undef __GRIDLENS_COMPLEX

__GRIDLENS_BOTH cuComplex make_cuComplex(float __re, float __im) { return make_float2(__re, __im); }
__GRIDLENS_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __a) { return make_double2(__a.x, __a.y); }
__GRIDLENS_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __a) { return make_float2(__a.x, __a.y); }
