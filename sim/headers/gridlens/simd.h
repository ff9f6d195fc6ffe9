// The SIMD intrinsics, which take a word as two 16-bit or four 8-bit integers.
#pragma once

#include "../host_defines.h"

// clang-format off
// `result` is an expression of __a and __b, one part of each operand, which are ints.
#define __GRIDLENS_PART(Part, shift, result)                                                                          \
    { int __a = Part(__x >> (shift)), __b = Part(__y >> (shift)); (void)__b; __all |= ((result) & __mask) << (shift); }
#define __GRIDLENS_SIMD(name, Half, Byte, second, result)                                                             \
    template <int = 0> __GRIDLENS_DEVICE unsigned name##2(unsigned __x, unsigned __y second) {                        \
        unsigned __all = 0, __mask = 0xffff;                                                                          \
        __GRIDLENS_PART(Half, 0, result) __GRIDLENS_PART(Half, 16, result)                                            \
        return __all;                                                                                                 \
    }                                                                                                                 \
    template <int = 0> __GRIDLENS_DEVICE unsigned name##4(unsigned __x, unsigned __y second) {                        \
        unsigned __all = 0, __mask = 0xff;                                                                            \
        __GRIDLENS_PART(Byte, 0, result) __GRIDLENS_PART(Byte, 8, result)                                             \
        __GRIDLENS_PART(Byte, 16, result) __GRIDLENS_PART(Byte, 24, result)                                           \
        return __all;                                                                                                 \
    }
#define __GRIDLENS_SIGNED(name, result) __GRIDLENS_SIMD(name, (short), (signed char), , result)
#define __GRIDLENS_UNSIGNED(name, result) __GRIDLENS_SIMD(name, (unsigned short), (unsigned char), , result)
#define __GRIDLENS_OF_ONE(name, result) __GRIDLENS_SIMD(name, (short), (signed char), = 0, result)
#define __GRIDLENS_EITHER(name, result) __GRIDLENS_SIGNED(name##s, result) __GRIDLENS_UNSIGNED(name##u, result)
#define __GRIDLENS_ORDER(name, test) __GRIDLENS_EITHER(__vcmp##name, -int(test)) __GRIDLENS_EITHER(__vset##name, int(test))
#define __GRIDLENS_WITHIN(value, least, most) __builtin_elementwise_min(__builtin_elementwise_max(value, least), most)
#define __GRIDLENS_SS(value) __GRIDLENS_WITHIN(value, ~int(__mask / 2), int(__mask / 2))
#define __GRIDLENS_US(value) __GRIDLENS_WITHIN(value, 0, int(__mask))

__GRIDLENS_UNSIGNED(__vadd, __a + __b) __GRIDLENS_UNSIGNED(__vsub, __a - __b)
__GRIDLENS_SIGNED(__vaddss, __GRIDLENS_SS(__a + __b)) __GRIDLENS_SIGNED(__vsubss, __GRIDLENS_SS(__a - __b))
__GRIDLENS_UNSIGNED(__vaddus, __GRIDLENS_US(__a + __b)) __GRIDLENS_UNSIGNED(__vsubus, __GRIDLENS_US(__a - __b))
__GRIDLENS_OF_ONE(__vneg, -__a) __GRIDLENS_OF_ONE(__vnegss, __GRIDLENS_SS(-__a))
__GRIDLENS_OF_ONE(__vabs, __builtin_elementwise_abs(__a)) __GRIDLENS_OF_ONE(__vabsss, __GRIDLENS_SS(__builtin_elementwise_abs(__a)))
__GRIDLENS_EITHER(__vmin, __builtin_elementwise_min(__a, __b)) __GRIDLENS_EITHER(__vmax, __builtin_elementwise_max(__a, __b))
__GRIDLENS_EITHER(__vabsdiff, __builtin_elementwise_abs(__a - __b))
__GRIDLENS_EITHER(__vavg, (__a + __b + (__a + __b >= 0)) >> 1) __GRIDLENS_UNSIGNED(__vhaddu, (__a + __b) >> 1)
__GRIDLENS_UNSIGNED(__vcmpeq, -int(__a == __b)) __GRIDLENS_UNSIGNED(__vseteq, int(__a == __b))
__GRIDLENS_UNSIGNED(__vcmpne, -int(__a != __b)) __GRIDLENS_UNSIGNED(__vsetne, int(__a != __b))
__GRIDLENS_ORDER(lt, __a < __b) __GRIDLENS_ORDER(le, __a <= __b) __GRIDLENS_ORDER(gt, __a > __b) __GRIDLENS_ORDER(ge, __a >= __b)

#define __GRIDLENS_SUM_OF_DIFFERENCES(sign)                                                                           \
    template <int = 0> __GRIDLENS_DEVICE unsigned __vsad##sign##2(unsigned __x, unsigned __y) {                       \
        unsigned __each = __vabsdiff##sign##2(__x, __y);                                                              \
        return (__each & 0xffff) + (__each >> 16);                                                                    \
    }                                                                                                                 \
    template <int = 0> __GRIDLENS_DEVICE unsigned __vsad##sign##4(unsigned __x, unsigned __y) {                       \
        unsigned __each = __vabsdiff##sign##4(__x, __y);                                                              \
        return (__each & 255) + (__each >> 8 & 255) + (__each >> 16 & 255) + (__each >> 24);                          \
    }
__GRIDLENS_SUM_OF_DIFFERENCES(s) __GRIDLENS_SUM_OF_DIFFERENCES(u)

#undef __GRIDLENS_PART
#undef __GRIDLENS_SIMD
#undef __GRIDLENS_SIGNED
#undef __GRIDLENS_UNSIGNED
#undef __GRIDLENS_OF_ONE
#undef __GRIDLENS_EITHER
#undef __GRIDLENS_ORDER
#undef __GRIDLENS_WITHIN
#undef __GRIDLENS_SS
#undef __GRIDLENS_US
#undef __GRIDLENS_SUM_OF_DIFFERENCES
