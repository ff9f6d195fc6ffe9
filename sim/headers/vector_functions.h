// make_float4 and its kin.
#pragma once

#include "vector_types.h"

// clang-format off
#define __GRIDLENS_MAKERS(name, T)                                                                                   \
    __GRIDLENS_BOTH name##1 make_##name##1(T __x) { name##1 __v = {__x}; return __v; }                               \
    __GRIDLENS_BOTH name##2 make_##name##2(T __x, T __y) { name##2 __v = {__x, __y}; return __v; }                   \
    __GRIDLENS_BOTH name##3 make_##name##3(T __x, T __y, T __z) { name##3 __v = {__x, __y, __z}; return __v; }       \
    __GRIDLENS_BOTH name##4 make_##name##4(T __x, T __y, T __z, T __w) { name##4 __v = {__x, __y, __z, __w}; return __v; }
__GRIDLENS_EACH_VECTOR(__GRIDLENS_MAKERS)
#undef __GRIDLENS_MAKERS

#define __GRIDLENS_MAKER(Vector, T) \
    __GRIDLENS_BOTH Vector make_##Vector(T __x, T __y, T __z, T __w) { Vector __v = {__x, __y, __z, __w}; return __v; }
#define __GRIDLENS_MAKERS(name, T) __GRIDLENS_MAKER(name##4_16a, T) __GRIDLENS_MAKER(name##4_32a, T)
__GRIDLENS_EACH_WIDE_VECTOR(__GRIDLENS_MAKERS)
#undef __GRIDLENS_MAKERS
#undef __GRIDLENS_MAKER
