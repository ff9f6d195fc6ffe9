// cuRAND in kernels: the default generator (XORWOW) and Philox, with uniform, normal and log-normal numbers.
#pragma once

#include "curand.h"
#include "gridlens/xorwow.h"

// clang-format off
/// The Box-Muller transform makes two normal numbers at a time.
struct __gridlens_spare_normals {
    int __has_float, __has_double;
    float __spare_float;
    int __gap; ///< In place of padding, which a copy of the state would read unset.
    double __spare_double;
};

typedef struct curandStateXORWOW {
    __gridlens_random::__xorwow __generator;
    __gridlens_spare_normals __spares;
} curandStateXORWOW_t, curandState_t, curandState;

/// Philox4x32-10, of Salmon, Moraes, Dror and Shaw.
typedef struct curandStatePhilox4_32_10 {
    unsigned long long __block, __sequence, __key, __taken;
    unsigned __x, __y, __z, __w;
    __gridlens_spare_normals __spares;
} curandStatePhilox4_32_10_t;

#ifdef __CUDA__
namespace __gridlens_random {

/// The runtime fills this table, and finds it by its name.
__GRIDLENS_DEVICE const __jump_table& __jumps() {
    static __device__ __jump_table __gridlens_xorwow_jumps;
    return __gridlens_xorwow_jumps;
}

__GRIDLENS_DEVICE void __clear(__gridlens_spare_normals& __spares) {
    __spares.__has_float = __spares.__has_double = __spares.__gap = 0, __spares.__spare_float = 0, __spares.__spare_double = 0;
}

__GRIDLENS_DEVICE void __refill(curandStatePhilox4_32_10* __state) {
    const unsigned long long __block = __state->__block, __sequence = __state->__sequence, __key = __state->__key;
    unsigned __x = __block, __y = __block >> 32, __z = __sequence, __w = __sequence >> 32, __k0 = __key, __k1 = __key >> 32;
    for (int __round = 0; __round < 10; ++__round, __k0 += 0x9e3779b9u, __k1 += 0xbb67ae85u) {
        const unsigned long long __first = 0xd2511f53ull * __x, __second = 0xcd9e8d57ull * __z;
        __x = unsigned(__second >> 32) ^ __y ^ __k0, __y = __second, __z = unsigned(__first >> 32) ^ __w ^ __k1, __w = __first;
    }
    __state->__x = __x, __state->__y = __y, __state->__z = __z, __state->__w = __w;
}

} // namespace __gridlens_random

__GRIDLENS_DEVICE void skipahead(unsigned long long __count, curandStateXORWOW* __state) {
    using namespace __gridlens_random;
    __store(__state->__generator.__words, __jump(__load(__state->__generator.__words), __jumps()[0], __count));
    __state->__generator.__counter += __counter_step * unsigned(__count);
}
__GRIDLENS_DEVICE void skipahead_sequence(unsigned long long __count, curandStateXORWOW* __state) {
    using namespace __gridlens_random;
    __store(__state->__generator.__words, __jump(__load(__state->__generator.__words), __jumps()[1], __count));
}
__GRIDLENS_DEVICE void curand_init(unsigned long long __seed, unsigned long long __sequence, unsigned long long __offset,
                                   curandStateXORWOW* __state) {
    using namespace __gridlens_random;
    const __xorwow __first = __seeded(__seed);
    __state->__generator.__counter = __first.__counter + __counter_step * unsigned(__offset);
    __store(__state->__generator.__words, __jump(__jump(__first.__words, __jumps()[1], __sequence), __jumps()[0], __offset));
    __clear(__state->__spares);
}
__GRIDLENS_DEVICE unsigned curand(curandStateXORWOW* __state) { return __gridlens_random::__next(__state->__generator); }
__GRIDLENS_DEVICE double curand_uniform_double(curandStateXORWOW* __state) {
    const unsigned __x = curand(__state);
    return __gridlens_random::__uniform(__x, curand(__state));
}

__GRIDLENS_DEVICE void skipahead(unsigned long long __count, curandStatePhilox4_32_10* __state) {
    const unsigned __taken = __state->__taken + (__count & 3);
    const unsigned long long __blocks = __count / 4 + __taken / 4;
    __state->__taken = __taken & 3;
    if ((__state->__block += __blocks) < __blocks) ++__state->__sequence;
    __gridlens_random::__refill(__state);
}
__GRIDLENS_DEVICE void skipahead_sequence(unsigned long long __count, curandStatePhilox4_32_10* __state) {
    __state->__sequence += __count;
    __gridlens_random::__refill(__state);
}
__GRIDLENS_DEVICE void curand_init(unsigned long long __seed, unsigned long long __sequence, unsigned long long __offset,
                                   curandStatePhilox4_32_10* __state) {
    __state->__block = __offset / 4, __state->__sequence = __sequence, __state->__key = __seed, __state->__taken = __offset & 3;
    __gridlens_random::__refill(__state);
    __gridlens_random::__clear(__state->__spares);
}
__GRIDLENS_DEVICE unsigned curand(curandStatePhilox4_32_10* __state) {
    const unsigned __taken = __state->__taken;
    const unsigned __value = __taken == 0 ? +__state->__x : __taken == 1 ? +__state->__y : __taken == 2 ? +__state->__z : +__state->__w;
    if (__taken == 3) skipahead(1, __state);
    else __state->__taken = __taken + 1;
    return __value;
}
__GRIDLENS_DEVICE double curand_uniform_double(curandStatePhilox4_32_10* __state) { return curand(__state) * 0x1p-32 + 0x1p-32; }
__GRIDLENS_DEVICE uint4 curand4(curandStatePhilox4_32_10* __state) {
    return {curand(__state), curand(__state), curand(__state), curand(__state)};
}

template <class _State> __GRIDLENS_DEVICE float curand_uniform(_State* __state) { return __gridlens_random::__uniform(curand(__state)); }

template <class _State> __GRIDLENS_DEVICE float2 curand_normal2(_State* __state) {
    const float __radius = sqrtf(-2 * logf(curand_uniform(__state))), __turn = __gridlens_random::__angle(curand(__state));
    return {__radius * __sinf(__turn), __radius * __cosf(__turn)};
}
template <class _State> __GRIDLENS_DEVICE double2 curand_normal2_double(_State* __state) {
    const uint4 __bits = {curand(__state), curand(__state), curand(__state), curand(__state)};
    const double __radius = sqrt(-2 * log(__gridlens_random::__uniform(__bits.x, __bits.y)));
    const double __half_turns = 2 * __gridlens_random::__uniform(__bits.z, __bits.w);
    return {__radius * sinpi(__half_turns), __radius * cospi(__half_turns)};
}

#define __GRIDLENS_NORMAL(suffix, T, exponential)                                                                    \
    template <class _State> __GRIDLENS_DEVICE T curand_normal##suffix(_State* __state) {                             \
        __gridlens_spare_normals& __spares = __state->__spares;                                                      \
        if (__spares.__has_##T != 0) return __spares.__has_##T = 0, +__spares.__spare_##T;                           \
        const T##2 __pair = curand_normal2##suffix(__state);                                                         \
        __spares.__has_##T = 1, __spares.__spare_##T = __pair.y;                                                     \
        return __pair.x;                                                                                             \
    }                                                                                                                \
    template <class _State> __GRIDLENS_DEVICE T curand_log_normal##suffix(_State* __state, T __mean, T __deviation) { \
        return exponential(__mean + __deviation * curand_normal##suffix(__state));                                   \
    }                                                                                                                \
    template <class _State> __GRIDLENS_DEVICE T##2 curand_log_normal2##suffix(_State* __state, T __mean, T __deviation) { \
        const T##2 __pair = curand_normal2##suffix(__state);                                                         \
        return {exponential(__mean + __deviation * __pair.x), exponential(__mean + __deviation * __pair.y)};         \
    }
__GRIDLENS_NORMAL(, float, expf)
__GRIDLENS_NORMAL(_double, double, exp)
#undef __GRIDLENS_NORMAL

__GRIDLENS_DEVICE float4 curand_uniform4(curandStatePhilox4_32_10* __state) {
    return {curand_uniform(__state), curand_uniform(__state), curand_uniform(__state), curand_uniform(__state)};
}
__GRIDLENS_DEVICE float4 curand_normal4(curandStatePhilox4_32_10* __state) {
    const float2 __first = curand_normal2(__state), __second = curand_normal2(__state);
    return {__first.x, __first.y, __second.x, __second.y};
}
#endif
