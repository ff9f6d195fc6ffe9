// Integer intrinsics and reinterpreting casts. All are exact, so they are plain code that can be vectorised.
#pragma once

#include "../host_defines.h"

// clang-format off
#define __GRIDLENS_CAST(name, From, To) __GRIDLENS_DEVICE To name(From __x) { return __builtin_bit_cast(To, __x); }
__GRIDLENS_CAST(__float_as_int, float, int) __GRIDLENS_CAST(__int_as_float, int, float)
__GRIDLENS_CAST(__float_as_uint, float, unsigned) __GRIDLENS_CAST(__uint_as_float, unsigned, float)
__GRIDLENS_CAST(__double_as_longlong, double, long long) __GRIDLENS_CAST(__longlong_as_double, long long, double)
#undef __GRIDLENS_CAST
__GRIDLENS_DEVICE int __double2hiint(double __x) { return __double_as_longlong(__x) >> 32; }
__GRIDLENS_DEVICE int __double2loint(double __x) { return __double_as_longlong(__x); }

typedef unsigned long long __gridlens_u64;
__GRIDLENS_DEVICE __gridlens_u64 __gridlens_join(unsigned __high, unsigned __low) {
    return __gridlens_u64(__high) << 32 | __low;
}
__GRIDLENS_DEVICE double __hiloint2double(int __high, int __low) {
    return __longlong_as_double(__gridlens_join(__high, __low));
}

__GRIDLENS_DEVICE int __popc(unsigned __x) { return __builtin_popcount(__x); }
__GRIDLENS_DEVICE int __popcll(__gridlens_u64 __x) { return __builtin_popcountll(__x); }
__GRIDLENS_DEVICE int __clz(int __x) { return __builtin_clzg(unsigned(__x), 32); }
__GRIDLENS_DEVICE int __clzll(long long __x) { return __builtin_clzg(__gridlens_u64(__x), 64); }
__GRIDLENS_DEVICE int __ffs(int __x) { return __builtin_ffs(__x); }
__GRIDLENS_DEVICE int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__GRIDLENS_DEVICE unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__GRIDLENS_DEVICE __gridlens_u64 __brevll(__gridlens_u64 __x) { return __builtin_bitreverse64(__x); }

__GRIDLENS_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
    if (__offset == 0) return __mask >> __base & 1 ? __base : ~0u;
    int __step = __offset > 0 ? 1 : -1;
    for (unsigned __bit = __base; __bit < 32; __bit += __step)
        if ((__mask >> __bit & 1) && (__offset -= __step) == 0) return __bit;
    return ~0u;
}

__GRIDLENS_DEVICE int __mulhi(int __a, int __b) { return (long long)__a * __b >> 32; }
__GRIDLENS_DEVICE unsigned __umulhi(unsigned __a, unsigned __b) { return __gridlens_u64(__a) * __b >> 32; }
__GRIDLENS_DEVICE long long __mul64hi(long long __a, long long __b) { return __int128(__a) * __b >> 64; }
__GRIDLENS_DEVICE __gridlens_u64 __umul64hi(__gridlens_u64 __a, __gridlens_u64 __b) {
    return (unsigned __int128)__a * __b >> 64;
}
__GRIDLENS_DEVICE unsigned __umul24(unsigned __a, unsigned __b) { return (__a & 0xffffff) * (__b & 0xffffff); }
__GRIDLENS_DEVICE int __mul24(int __a, int __b) {
    return unsigned(int(unsigned(__a) << 8) >> 8) * unsigned(int(unsigned(__b) << 8) >> 8);
}

__GRIDLENS_DEVICE int __hadd(int __a, int __b) { return ((long long)__a + __b) >> 1; }
__GRIDLENS_DEVICE int __rhadd(int __a, int __b) { return ((long long)__a + __b + 1) >> 1; }
__GRIDLENS_DEVICE unsigned __uhadd(unsigned __a, unsigned __b) { return (__gridlens_u64(__a) + __b) >> 1; }
__GRIDLENS_DEVICE unsigned __urhadd(unsigned __a, unsigned __b) { return (__gridlens_u64(__a) + __b + 1) >> 1; }
__GRIDLENS_DEVICE unsigned __sad(int __a, int __b, unsigned __sum) {
    return __sum + __builtin_elementwise_max(__a, __b) - __builtin_elementwise_min(__a, __b);
}
__GRIDLENS_DEVICE unsigned __usad(unsigned __a, unsigned __b, unsigned __sum) {
    return __sum + __builtin_elementwise_max(__a, __b) - __builtin_elementwise_min(__a, __b);
}

#define __GRIDLENS_DOT(T, Byte)                                                                               \
    __GRIDLENS_DEVICE T __dp4a(T __a, T __b, T __sum) {                                                       \
        return unsigned(__sum) + Byte(__a) * Byte(__b) + Byte(__a >> 8) * Byte(__b >> 8) +                    \
               Byte(__a >> 16) * Byte(__b >> 16) + Byte(__a >> 24) * Byte(__b >> 24);                         \
    }
__GRIDLENS_DOT(int, (signed char))
__GRIDLENS_DOT(unsigned, (unsigned char))
#undef __GRIDLENS_DOT

__GRIDLENS_DEVICE unsigned __byte_perm(unsigned __low, unsigned __high, unsigned __selector) {
    __gridlens_u64 __bytes = __gridlens_join(__high, __low);
    return (__bytes >> (__selector & 7) * 8 & 255) | (__bytes >> (__selector >> 4 & 7) * 8 & 255) << 8 |
           (__bytes >> (__selector >> 8 & 7) * 8 & 255) << 16 | (__bytes >> (__selector >> 12 & 7) * 8 & 255) << 24;
}

#define __GRIDLENS_FUNNEL(name, shifted)                                                  \
    __GRIDLENS_DEVICE unsigned name(unsigned __low, unsigned __high, unsigned __bits) {   \
        return __gridlens_join(__high, __low) shifted;                                    \
    }
__GRIDLENS_FUNNEL(__funnelshift_l, << (__bits & 31) >> 32)
__GRIDLENS_FUNNEL(__funnelshift_r, >> (__bits & 31))
__GRIDLENS_FUNNEL(__funnelshift_lc, << __builtin_elementwise_min(__bits, 32u) >> 32)
__GRIDLENS_FUNNEL(__funnelshift_rc, >> __builtin_elementwise_min(__bits, 32u))
#undef __GRIDLENS_FUNNEL
