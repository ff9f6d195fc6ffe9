// Conversions for the 16-bit floating-point formats, in integer arithmetic, so that host and device agree.
#pragma once

#include "../host_defines.h"

#ifdef __CUDA__
// A GPU fuses a multiply with the add that follows. The compiler answers these two, in fuse_small_floats.cpp.
extern "C" {
// Returns `result`, which is the rounded product of the other two.
__device__ unsigned short __gl_small_product(unsigned short __result, unsigned short __a, unsigned short __b) noexcept;
// Writes `a + (b ^ sign)` as `x * y + z`, and returns x, y or z: `part` is 0, 1 or 2.
__device__ unsigned short __gl_small_term(int __part, unsigned short __a, unsigned short __b, unsigned short __one,
                                          unsigned short __sign) noexcept;
}
#endif

namespace __gridlens {

enum class __rounding { __rn, __rz, __ru, __rd };

// A double can be too short for a number on its way to 16 bits. Making its last bit odd if anything was lost keeps the
// second rounding right.
template <class _T>
__GRIDLENS_BOTH double __as_double(_T __value) {
    if constexpr (sizeof(_T) == 8 && _T(0.5) == 0) {
        if (__value / (1ll << 53) != 0 && (__value & 0x7ff) != 0) __value = (__value & ~_T(0x7ff)) | 0x800;
    }
    return __value;
}

__GRIDLENS_BOTH double __sum(double __a, double __b) {
    double __total = __a + __b, __from_b = __total - __a, __lost = (__a - (__total - __from_b)) + (__b - __from_b);
    long long __bits = __builtin_bit_cast(long long, __total);
    if ((__lost < 0 || __lost > 0) && __bits % 2 == 0) __bits += (__lost > 0) == (__total > 0) ? 1 : -1;
    return __builtin_bit_cast(double, __bits);
}

// Towards zero and saturating, as on a GPU. NaN gives zero, or the top bit alone in 64 bits.
template <class _T>
__GRIDLENS_BOTH _T __to_integer(float __value) {
    constexpr int __bits = 8 * sizeof(_T) - (_T(-1) < 0);
    constexpr _T __most = _T(~0ull >> (64 - __bits)), __least = _T(~__most);
    if (__value != __value) return sizeof(_T) == 8 ? _T(1ull << 63) : 0;
    return __value >= float(__most) ? __most : __value <= float(__least) ? __least : _T(__value);
}

template <int _FractionBits>
struct __small_float {
    static constexpr unsigned __infinity = 0x7fff >> _FractionBits << _FractionBits;
    static constexpr int __bias = __infinity >> (_FractionBits + 1);

    __GRIDLENS_BOTH float __widen(unsigned short __bits) {
        if (__bias == 127) return __builtin_bit_cast(float, unsigned(__bits) << 16);
        unsigned __magnitude = __bits & 0x7fff, __placed = __magnitude << (23 - _FractionBits);
        // Scaling corrects the exponent's bias, and normalises a subnormal number.
        constexpr float __scale = __builtin_bit_cast(float, unsigned(254 - __bias) << 23);
        float __value = __builtin_bit_cast(float, __placed) * __scale;
        unsigned __wide = __magnitude >= __infinity ? __placed | 0x7f800000 : __builtin_bit_cast(unsigned, __value);
        return __builtin_bit_cast(float, __magnitude > __infinity ? 0x7fffffffu : __wide | (__bits & 0x8000u) << 16);
    }

    __GRIDLENS_BOTH unsigned short __narrow(double __value, __rounding __mode = __rounding::__rn) {
        typedef unsigned long long _Bits;
        _Bits __bits = __builtin_bit_cast(_Bits, __value), __magnitude = __bits & ~0ull >> 1;
        unsigned __sign = __bits >> 48 & 0x8000;
        if (__magnitude > 0x7ffull << 52) return 0x7fff;
        if (__magnitude == 0x7ffull << 52) return __sign | __infinity;

        int __exponent = int(__magnitude >> 52) - 1023 + __bias;
        _Bits __significand = (__magnitude & ~0ull >> 12) | _Bits(__magnitude >> 52 != 0) << 52;
        int __shift = 52 - _FractionBits + (__exponent < 1 ? 1 - __exponent : 0);
        if (__shift > 63) __shift = 63;
        _Bits __lost = __significand << (64 - __shift), __tie = 1ull << 63;
        // The leading one adds itself to the exponent, and so does a carry out of the fraction.
        _Bits __result = (__significand >> __shift) + (_Bits(__exponent < 1 ? 0 : __exponent - 1) << _FractionBits);
        bool __nearest = __mode == __rounding::__rn, __away = __mode == (__sign ? __rounding::__rd : __rounding::__ru);
        __result += __nearest ? __lost > __tie || (__lost == __tie && __result % 2 == 1) : __away && __lost != 0;
        if (__result >= __infinity) __result = __nearest || __away ? __infinity : __infinity - 1;
        return __sign | __result;
    }

    // `sign` is 0x8000 to subtract.
    __GRIDLENS_BOTH unsigned short __fusable_sum(unsigned short __a, unsigned short __b, unsigned short __sign) {
#ifdef __CUDA_ARCH__
        constexpr unsigned short __one = __bias << _FractionBits;
        double __x = __widen(__gl_small_term(0, __a, __b, __one, __sign));
        double __y = __widen(__gl_small_term(1, __a, __b, __one, __sign));
        return __narrow(__sum(__x * __y, __widen(__gl_small_term(2, __a, __b, __one, __sign))));
#else
        return __narrow(double(__widen(__a)) + double(__widen(__b ^ __sign)));
#endif
    }

    __GRIDLENS_BOTH unsigned short __fusable_product(unsigned short __a, unsigned short __b) {
        unsigned short __result = __narrow(double(__widen(__a)) * double(__widen(__b)));
#ifdef __CUDA_ARCH__
        return __gl_small_product(__result, __a, __b);
#else
        return __result;
#endif
    }
};

} // namespace __gridlens
