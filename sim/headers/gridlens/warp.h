// Shuffles, votes, matches and reductions within a warp.
#pragma once

#include "../host_defines.h"

// clang-format off
__GRIDLENS_DEVICE void __syncwarp(unsigned __mask = ~0u) { __nvvm_bar_warp_sync(__mask); }
__GRIDLENS_DEVICE unsigned __activemask() { return __nvvm_activemask(); }

__GRIDLENS_DEVICE int __all_sync(unsigned __mask, int __vote) { return __nvvm_vote_all_sync(__mask, __vote); }
__GRIDLENS_DEVICE int __any_sync(unsigned __mask, int __vote) { return __nvvm_vote_any_sync(__mask, __vote); }
__GRIDLENS_DEVICE int __uni_sync(unsigned __mask, int __vote) { return __nvvm_vote_uni_sync(__mask, __vote); }
__GRIDLENS_DEVICE unsigned __ballot_sync(unsigned __mask, int __vote) { return __nvvm_vote_ballot_sync(__mask, __vote); }

// The forms without a mask are from before CUDA 9. They act on the threads that are active.
__GRIDLENS_DEVICE int __all(int __vote) { return __all_sync(__activemask(), __vote); }
__GRIDLENS_DEVICE int __any(int __vote) { return __any_sync(__activemask(), __vote); }
__GRIDLENS_DEVICE unsigned __ballot(int __vote) { return __ballot_sync(__activemask(), __vote); }

// A shuffle moves 32 bits. Its last operand holds the mask of a segment's lanes and, below it, the last lane to use.
#define __GRIDLENS_SHUFFLE(name, builtin, last_lane, Lane)                                                           \
    __GRIDLENS_DEVICE int name##_sync(unsigned __mask, int __value, Lane __lane, int __width = 32) {                 \
        return builtin(__mask, __value, __lane, (32 - __width) << 8 | last_lane);                                    \
    }                                                                                                                \
    __GRIDLENS_DEVICE long long name##_sync(unsigned __mask, long long __value, Lane __lane, int __width = 32) {     \
        unsigned __low = name##_sync(__mask, int(__value), __lane, __width);                                         \
        unsigned long long __high = name##_sync(__mask, int(__value >> 32), __lane, __width);                        \
        return __high << 32 | __low;                                                                                 \
    }                                                                                                                \
    __GRIDLENS_SHUFFLE_AS(name, Lane, unsigned, int) __GRIDLENS_SHUFFLE_AS(name, Lane, float, int)                   \
    __GRIDLENS_SHUFFLE_AS(name, Lane, long, long long) __GRIDLENS_SHUFFLE_AS(name, Lane, unsigned long, long long)   \
    __GRIDLENS_SHUFFLE_AS(name, Lane, unsigned long long, long long)                                                 \
    __GRIDLENS_SHUFFLE_AS(name, Lane, double, long long)                                                             \
    template <class _T> __GRIDLENS_DEVICE auto name(_T __value, Lane __lane, int __width = 32) {                     \
        return name##_sync(__activemask(), __value, __lane, __width);                                                \
    }
#define __GRIDLENS_SHUFFLE_AS(name, Lane, T, Bits)                                                                   \
    __GRIDLENS_DEVICE T name##_sync(unsigned __mask, T __value, Lane __lane, int __width = 32) {                     \
        return __builtin_bit_cast(T, name##_sync(__mask, __builtin_bit_cast(Bits, __value), __lane, __width));       \
    }
__GRIDLENS_SHUFFLE(__shfl, __nvvm_shfl_sync_idx_i32, 31, int)
__GRIDLENS_SHUFFLE(__shfl_up, __nvvm_shfl_sync_up_i32, 0, unsigned)
__GRIDLENS_SHUFFLE(__shfl_down, __nvvm_shfl_sync_down_i32, 31, unsigned)
__GRIDLENS_SHUFFLE(__shfl_xor, __nvvm_shfl_sync_bfly_i32, 31, int)
#undef __GRIDLENS_SHUFFLE
#undef __GRIDLENS_SHUFFLE_AS

#define __GRIDLENS_MATCH(T, Bits, builtin)                                                \
    __GRIDLENS_DEVICE unsigned __match_any_sync(unsigned __mask, T __value) {             \
        return builtin(__mask, __builtin_bit_cast(Bits, __value));                        \
    }
#define __GRIDLENS_MATCH_32(T) __GRIDLENS_MATCH(T, unsigned, __nvvm_match_any_sync_i32)
#define __GRIDLENS_MATCH_64(T) __GRIDLENS_MATCH(T, long long, __nvvm_match_any_sync_i64)
__GRIDLENS_MATCH_32(int) __GRIDLENS_MATCH_32(unsigned) __GRIDLENS_MATCH_32(float)
__GRIDLENS_MATCH_64(long) __GRIDLENS_MATCH_64(unsigned long) __GRIDLENS_MATCH_64(long long)
__GRIDLENS_MATCH_64(unsigned long long) __GRIDLENS_MATCH_64(double)
#undef __GRIDLENS_MATCH
#undef __GRIDLENS_MATCH_32
#undef __GRIDLENS_MATCH_64

template <class _T> __GRIDLENS_DEVICE unsigned __match_all_sync(unsigned __mask, _T __value, int* __all_equal) {
    unsigned __equal = __match_any_sync(__mask, __value);
    unsigned __result = __equal == __ballot_sync(__mask, 1) ? __mask : 0;
    *__all_equal = __result != 0;
    return __result;
}

// The instruction for these is newer than the oldest GPU that gridlens supports, so they visit each lane in turn.
#define __GRIDLENS_REDUCE(name, T, combined)                                              \
    __GRIDLENS_DEVICE T name(unsigned __mask, T __value) {                                \
        unsigned __lanes = __ballot_sync(__mask, 1);                                      \
        T __a = __shfl_sync(__mask, __value, __builtin_ctz(__lanes));                     \
        while ((__lanes &= __lanes - 1) != 0) {                                           \
            T __b = __shfl_sync(__mask, __value, __builtin_ctz(__lanes));                 \
            __a = combined;                                                               \
        }                                                                                 \
        return __a;                                                                       \
    }
__GRIDLENS_REDUCE(__reduce_add_sync, unsigned, __a + __b)
__GRIDLENS_REDUCE(__reduce_add_sync, int, unsigned(__a) + __b)
__GRIDLENS_REDUCE(__reduce_min_sync, unsigned, __builtin_elementwise_min(__a, __b))
__GRIDLENS_REDUCE(__reduce_min_sync, int, __builtin_elementwise_min(__a, __b))
__GRIDLENS_REDUCE(__reduce_max_sync, unsigned, __builtin_elementwise_max(__a, __b))
__GRIDLENS_REDUCE(__reduce_max_sync, int, __builtin_elementwise_max(__a, __b))
__GRIDLENS_REDUCE(__reduce_and_sync, unsigned, __a & __b)
__GRIDLENS_REDUCE(__reduce_or_sync, unsigned, __a | __b)
__GRIDLENS_REDUCE(__reduce_xor_sync, unsigned, __a ^ __b)
#undef __GRIDLENS_REDUCE
