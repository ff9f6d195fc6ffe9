// Marsaglia's XORWOW generator, seeded and scaled so as to give cuRAND's numbers. Kernels and the runtime share it.
//
// Its five words change by a linear map M over GF(2). So n steps are p(M), where p is x^n modulo M's characteristic
// polynomial: a jump of any length takes 160 steps, and adds up the states that p's coefficients choose.
#pragma once

#include "../host_defines.h"

// clang-format off
namespace __gridlens_random {

/// A state, or the coefficients of a polynomial from the lowest.
struct __bits160 { unsigned __a, __b, __c, __d, __e; };

/// For each byte of a count and each value of that byte, the jump: [0] over numbers, [1] over sequences of 2^67.
typedef __bits160 __jump_table[2][8][256];

inline constexpr unsigned __counter_step = 362437;

__GRIDLENS_BOTH __bits160 __step(__bits160 __v) {
    const unsigned __t = __v.__a ^ (__v.__a >> 2);
    return {__v.__b, __v.__c, __v.__d, __v.__e, __v.__e ^ (__v.__e << 4) ^ __t ^ (__t << 1)};
}

/// Applies the polynomial of a linear map to a value.
template <class _Map>
__GRIDLENS_BOTH __bits160 __apply(__bits160 __p, _Map __map, __bits160 __v) {
    __bits160 __sum = {};
    for (int __word = 0; __word < 5; ++__word) {
        for (int __bit = 0; __bit < 32; ++__bit) {
            const unsigned __all = 0u - (__p.__a >> __bit & 1);
            __sum = {__sum.__a ^ (__v.__a & __all), __sum.__b ^ (__v.__b & __all), __sum.__c ^ (__v.__c & __all),
                     __sum.__d ^ (__v.__d & __all), __sum.__e ^ (__v.__e & __all)};
            __v = __map(__v);
        }
        __p = {__p.__b, __p.__c, __p.__d, __p.__e, 0};
    }
    return __sum;
}

struct __stepper { __host__ __device__ __forceinline__ __bits160 operator()(__bits160 __v) const { return __step(__v); } };

__GRIDLENS_BOTH __bits160 __jump(__bits160 __v, const __bits160 (&__jumps)[8][256], unsigned long long __count) {
    for (int __byte = 0; __count != 0; ++__byte, __count >>= 8)
        if ((__count & 255) != 0) __v = __apply(__jumps[__byte][__count & 255], __stepper(), __v);
    return __v;
}

struct __xorwow {
    unsigned __counter;
    __bits160 __words;
};

__GRIDLENS_BOTH __xorwow __seeded(unsigned long long __seed) {
    const unsigned __low = 1099087573u * (unsigned(__seed) ^ 0xaad26b49u), __high = 2591861531u * (unsigned(__seed >> 32) ^ 0xf7dcefddu);
    return {6615241 + __low + __high, {123456789 + __low, 362436069 ^ __low, 521288629 + __high, 88675123 ^ __high, 5783321 + __low}};
}

/// Word by word, since a struct copy to global memory would keep a kernel from the fast engine.
__GRIDLENS_BOTH void __store(__bits160& __to, __bits160 __v) {
    __to.__a = __v.__a, __to.__b = __v.__b, __to.__c = __v.__c, __to.__d = __v.__d, __to.__e = __v.__e;
}
__GRIDLENS_BOTH __bits160 __load(const __bits160& __v) { return {__v.__a, __v.__b, __v.__c, __v.__d, __v.__e}; }

__GRIDLENS_BOTH unsigned __next(__xorwow& __state) {
    const __bits160 __words = __step(__load(__state.__words));
    __store(__state.__words, __words);
    return __words.__e + (__state.__counter += __counter_step);
}

/// In (0, 1].
__GRIDLENS_BOTH float __uniform(unsigned __x) { return float(__x) * 0x1p-32f + 0x1p-33f; }
__GRIDLENS_BOTH double __uniform(unsigned __x, unsigned __y) { return double(__x ^ (unsigned long long)__y << 21) * 0x1p-53 + 0x1p-54; }

/// The angle of the Box-Muller transform in floats.
__GRIDLENS_BOTH float __angle(unsigned __x) {
    constexpr float __unit = 0x1p-32f * 6.2831855f;
    return __builtin_fmaf(float(__x), __unit, __unit / 2);
}

} // namespace __gridlens_random
