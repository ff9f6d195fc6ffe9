// Defines a 16-bit floating-point type, its pair and their functions. Included once for each format, after:
//   __GRIDLENS_TYPE      the type, such as __half
//   __GRIDLENS_WORD      the word for it in function names, such as half
//   __GRIDLENS_FRACTION  its bits of fraction
// Arithmetic is done in double and rounded once, which gives the correctly rounded result. In device code a product
// and the sum that takes it round once together, unless either is an _rn function.

#include "../cuda_runtime.h"
#include "small_float.h"

#include <type_traits>

// clang-format off
#define __GRIDLENS_PASTE(a, b, c) a##b##c
#define __GRIDLENS_JOIN(a, b, c) __GRIDLENS_PASTE(a, b, c)
#define _One __GRIDLENS_TYPE
#define _Two __GRIDLENS_JOIN(, __GRIDLENS_TYPE, 2)
#define _OneRaw __GRIDLENS_JOIN(, _One, _raw)
#define _TwoRaw __GRIDLENS_JOIN(, _Two, _raw)
#define _Name(before, after) __GRIDLENS_JOIN(before, __GRIDLENS_WORD, after)
#define _Format __gridlens::__small_float<__GRIDLENS_FRACTION>
#define _Member __host__ __device__ __forceinline__

struct __align__(2) _OneRaw { unsigned short x; };
struct __align__(4) _TwoRaw { unsigned short x, y; };

struct __align__(2) _One {
    _One() = default;
    _Member constexpr _One(_OneRaw __raw) : __x(__raw.x) {}
    template <class _T, class = std::enable_if_t<std::is_arithmetic<_T>::value>>
    _Member _One(_T __value) : __x(_Format::__narrow(__gridlens::__as_double(__value))) {}
    _Member operator _OneRaw() const { return {__x}; }
    _Member operator float() const { return _Format::__widen(__x); }
    _Member operator float() const volatile { return _Format::__widen(__x); }
    // Templates, so that the type stays trivial to copy.
    template <int = 0> _Member void operator=(_One __value) volatile { __x = __value.__x; }
    template <class _T, std::enable_if_t<std::is_same<const _T, const volatile _One>::value, int> = 0>
    _Member _One(_T& __value) : __x(__value.__x) {}
    // Wider integers are reached through float, unless a cast names them.
    template <class _T, std::enable_if_t<std::is_integral<_T>::value && !std::is_same<_T, bool>::value && sizeof(_T) < 4, int> = 0>
    _Member operator _T() const { return __gridlens::__to_integer<_T>(_Format::__widen(__x)); }
    template <class _T, std::enable_if_t<std::is_integral<_T>::value && sizeof(_T) >= 4, int> = 0>
    _Member explicit operator _T() const { return __gridlens::__to_integer<_T>(_Format::__widen(__x)); }

    unsigned short __x;
};

struct __align__(4) _Two {
    _Two() = default;
    _Member constexpr _Two(_One __low, _One __high) : x(__low), y(__high) {}
    _Member constexpr _Two(_TwoRaw __raw) : x(_OneRaw{__raw.x}), y(_OneRaw{__raw.y}) {}
    _Member operator _TwoRaw() const { return {x.__x, y.__x}; }

    _One x, y;
};

// Conversions
#define _Rounded(mode)                                                                                                \
    _From(__float2, float, mode) _From(__int2, int, mode) _From(__uint2, unsigned, mode) _From(__short2, short, mode) \
    _From(__ushort2, unsigned short, mode) _From(__ll2, long long, mode) _From(__ull2, unsigned long long, mode)
#define _From(prefix, T, mode)                                                                                        \
    __GRIDLENS_BOTH _One _Name(prefix, _##mode)(T __v) {                                                              \
        return _OneRaw{_Format::__narrow(__gridlens::__as_double(__v), __gridlens::__rounding::__##mode)};            \
    }
_Rounded(rn) _Rounded(rz) _Rounded(ru) _Rounded(rd)
__GRIDLENS_BOTH _One _Name(__float2, )(float __v) { return __v; }
__GRIDLENS_BOTH _One _Name(__double2, )(double __v) { return __v; }
__GRIDLENS_BOTH float _Name(__, 2float)(_One __v) { return __v; }
__GRIDLENS_BOTH short _Name(__, _as_short)(_One __v) { return __v.__x; }
__GRIDLENS_BOTH unsigned short _Name(__, _as_ushort)(_One __v) { return __v.__x; }
__GRIDLENS_BOTH _One _Name(__ushort_as_, )(unsigned short __bits) { return _OneRaw{__bits}; }
__GRIDLENS_BOTH _One _Name(__short_as_, )(short __bits) { return _OneRaw{(unsigned short)__bits}; }

__GRIDLENS_BOTH _Two _Name(make_, 2)(_One __low, _One __high) { return {__low, __high}; }
__GRIDLENS_BOTH _Two _Name(__halves2, 2)(_One __low, _One __high) { return {__low, __high}; }
__GRIDLENS_BOTH _Two _Name(_Name(__, 2), 2)(_One __v) { return {__v, __v}; }
__GRIDLENS_BOTH _Two _Name(__float2, 2_rn)(float __v) { return {__v, __v}; }
__GRIDLENS_BOTH _Two _Name(__floats2, 2_rn)(float __low, float __high) { return {__low, __high}; }
__GRIDLENS_BOTH _Two _Name(__float22, 2_rn)(float2 __v) { return {__v.x, __v.y}; }
__GRIDLENS_BOTH float2 _Name(__, 22float2)(_Two __v) { return {__v.x, __v.y}; }
__GRIDLENS_BOTH _One _Name(__low2, )(_Two __v) { return __v.x; }
__GRIDLENS_BOTH _One _Name(__high2, )(_Two __v) { return __v.y; }
__GRIDLENS_BOTH _Two _Name(__low2, 2)(_Two __v) { return {__v.x, __v.x}; }
__GRIDLENS_BOTH _Two _Name(__high2, 2)(_Two __v) { return {__v.y, __v.y}; }
__GRIDLENS_BOTH _Two _Name(__lows2, 2)(_Two __a, _Two __b) { return {__a.x, __b.x}; }
__GRIDLENS_BOTH _Two _Name(__highs2, 2)(_Two __a, _Two __b) { return {__a.y, __b.y}; }
__GRIDLENS_BOTH _Two __lowhigh2highlow(_Two __v) { return {__v.y, __v.x}; }
__GRIDLENS_BOTH float __low2float(_Two __v) { return __v.x; }
__GRIDLENS_BOTH float __high2float(_Two __v) { return __v.y; }

// Arithmetic
#define _Saturated(value) _One(__builtin_fmin(__builtin_fmax(double(value), 0), 1))
#define _Unary(one, two, result)                                                                                      \
    __GRIDLENS_BOTH _One one(_One __a) { return result; }                                                             \
    __GRIDLENS_BOTH _Two two(_Two __a) { return {one(__a.x), one(__a.y)}; }
#define _Binary(name, suffix, result)                                                                                 \
    __GRIDLENS_BOTH _One name##suffix(_One __a, _One __b) { return result; }                                          \
    __GRIDLENS_BOTH _Two name##2##suffix(_Two __a, _Two __b) {                                                        \
        return {name##suffix(__a.x, __b.x), name##suffix(__a.y, __b.y)};                                              \
    }
#define _Ternary(suffix, result)                                                                                      \
    __GRIDLENS_BOTH _One __hfma##suffix(_One __a, _One __b, _One __c) { return result; }                              \
    __GRIDLENS_BOTH _Two __hfma2##suffix(_Two __a, _Two __b, _Two __c) {                                              \
        return {__hfma##suffix(__a.x, __b.x, __c.x), __hfma##suffix(__a.y, __b.y, __c.y)};                            \
    }
#define _Operator(name, op, result)                                                                                   \
    _Binary(name, , result) _Binary(name, _rn, double(__a) op double(__b))                                            \
    _Binary(name, _sat, _Saturated(name(__a, __b)))                                                                   \
    __GRIDLENS_BOTH _One operator op(_One __a, _One __b) { return name(__a, __b); }                                   \
    __GRIDLENS_BOTH _Two operator op(_Two __a, _Two __b) { return name##2(__a, __b); }                                \
    __GRIDLENS_BOTH _One& operator op##=(_One& __a, _One __b) { return __a = __a op __b; }                            \
    __GRIDLENS_BOTH _Two& operator op##=(_Two& __a, _Two __b) { return __a = __a op __b; }
_Operator(__hadd, +, _OneRaw{_Format::__fusable_sum(__a.__x, __b.__x, 0)})
_Operator(__hsub, -, _OneRaw{_Format::__fusable_sum(__a.__x, __b.__x, 0x8000)})
_Operator(__hmul, *, _OneRaw{_Format::__fusable_product(__a.__x, __b.__x)})
_Operator(__hdiv, /, double(__a) / double(__b))
// Of two zeros, the negative one is the lesser.
_Binary(__hmin, , float(__a) == float(__b) ? __a.__x > __b.__x ? __a : __b : _One(__builtin_fminf(__a, __b)))
_Binary(__hmax, , float(__a) == float(__b) ? __a.__x < __b.__x ? __a : __b : _One(__builtin_fmaxf(__a, __b)))
_Ternary(, __gridlens::__sum(double(__a) * double(__b), double(__c)))
_Ternary(_sat, _Saturated(__hfma(__a, __b, __c)))
_Ternary(_relu, __builtin_signbit(float(__hfma(__a, __b, __c))) ? _One(0) : __hfma(__a, __b, __c))
_Unary(__hneg, __hneg2, -float(__a)) _Unary(__habs, __habs2, __builtin_fabsf(__a))
_Unary(operator-, operator-, __hneg(__a))
__GRIDLENS_BOTH _Two __h2div(_Two __a, _Two __b) { return __a / __b; }
__GRIDLENS_BOTH _One operator+(_One __a) { return __a; }
__GRIDLENS_BOTH _One& operator++(_One& __a) { return __a += 1; }
__GRIDLENS_BOTH _One& operator--(_One& __a) { return __a -= 1; }
__GRIDLENS_BOTH _One operator++(_One& __a, int) { _One __old = __a; return ++__a, __old; }
__GRIDLENS_BOTH _One operator--(_One& __a, int) { _One __old = __a; return --__a, __old; }
__GRIDLENS_BOTH _Two operator+(_Two __a) { return __a; }
__GRIDLENS_BOTH _Two& operator++(_Two& __a) { return ++__a.x, ++__a.y, __a; }
__GRIDLENS_BOTH _Two& operator--(_Two& __a) { return --__a.x, --__a.y, __a; }
__GRIDLENS_BOTH _Two operator++(_Two& __a, int) { return {__a.x++, __a.y++}; }
__GRIDLENS_BOTH _Two operator--(_Two& __a, int) { return {__a.x--, __a.y--}; }

// Comparisons. Those that end in u are also true if either side is NaN.
__GRIDLENS_BOTH bool __hisnan(_One __a) { return __builtin_isnan(float(__a)); }
__GRIDLENS_BOTH int __hisinf(_One __a) { return __builtin_isinf_sign(float(__a)); }
__GRIDLENS_BOTH _Two __hisnan2(_Two __a) { return {__hisnan(__a.x), __hisnan(__a.y)}; }
#define _Test(name, result)                                                                                           \
    __GRIDLENS_BOTH bool __h##name(_One __a, _One __b) { return result; }                                             \
    __GRIDLENS_BOTH _Two __h##name##2(_Two __a, _Two __b) { return {__h##name(__a.x, __b.x), __h##name(__a.y, __b.y)}; } \
    __GRIDLENS_BOTH bool __hb##name##2(_Two __a, _Two __b) { return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y); }
#define _Comparison(name, op)                                                                                         \
    _Test(name, !__builtin_isunordered(float(__a), float(__b)) && float(__a) op float(__b))                           \
    _Test(name##u, __builtin_isunordered(float(__a), float(__b)) || float(__a) op float(__b))                         \
    __GRIDLENS_BOTH bool operator op(_One __a, _One __b) { return float(__a) op float(__b); }                         \
    __GRIDLENS_BOTH bool operator op(_Two __a, _Two __b) { return __a.x op __b.x && __a.y op __b.y; }
_Comparison(eq, ==) _Comparison(ne, !=) _Comparison(lt, <) _Comparison(le, <=) _Comparison(gt, >) _Comparison(ge, >=)

#ifdef __CUDA__
#define _Function(name, result)                                                                                       \
    __GRIDLENS_DEVICE _One h##name(_One __a) { return result(float(__a)); }                                           \
    __GRIDLENS_DEVICE _Two h2##name(_Two __a) { return {h##name(__a.x), h##name(__a.y)}; }
_Function(sqrt, sqrtf) _Function(rsqrt, rsqrtf) _Function(rcp, __frcp_rn) _Function(exp, expf) _Function(exp2, exp2f)
_Function(exp10, exp10f) _Function(log, logf) _Function(log2, log2f) _Function(log10, log10f) _Function(sin, sinf)
_Function(cos, cosf) _Function(tanh, tanhf) _Function(ceil, ceilf) _Function(floor, floorf) _Function(rint, rintf)
_Function(trunc, truncf)

#define _ToInteger(name, T, mode) \
    __GRIDLENS_DEVICE T _Name(__, 2##name##_##mode)(_One __v) { return __float2##name##_##mode(__v); }
#define _ToIntegers(mode)                                                                                             \
    _ToInteger(int, int, mode) _ToInteger(uint, unsigned, mode) _ToInteger(ll, long long, mode)                       \
    _ToInteger(ull, unsigned long long, mode)                                                                         \
    __GRIDLENS_DEVICE short _Name(__, 2short_##mode)(_One __v) { return min(max(__float2int_##mode(__v), -32768), 32767); } \
    __GRIDLENS_DEVICE unsigned short _Name(__, 2ushort_##mode)(_One __v) { return min(__float2uint_##mode(__v), 65535u); }
_ToIntegers(rn) _ToIntegers(rz) _ToIntegers(ru) _ToIntegers(rd)

#define _Shuffle(name, Lane)                                                                                          \
    __GRIDLENS_DEVICE _Two name(unsigned __mask, _Two __v, Lane __lane, int __width = 32) {                           \
        return __builtin_bit_cast(_Two, name(__mask, __builtin_bit_cast(int, __v), __lane, __width));                 \
    }                                                                                                                 \
    __GRIDLENS_DEVICE _One name(unsigned __mask, _One __v, Lane __lane, int __width = 32) {                           \
        return _OneRaw{(unsigned short)name(__mask, int(__v.__x), __lane, __width)};                                  \
    }
_Shuffle(__shfl_sync, int) _Shuffle(__shfl_xor_sync, int)
_Shuffle(__shfl_up_sync, unsigned) _Shuffle(__shfl_down_sync, unsigned)

// The first guess is zero, so that no plain read races with another thread's update.
__GRIDLENS_DEVICE _One atomicAdd(_One* __p, _One __value) {
    for (_One __guess = _OneRaw{0};;) {
        unsigned short __found = atomicCAS(&__p->__x, __guess.__x, (__guess + __value).__x);
        if (__found == __guess.__x) return __guess;
        __guess.__x = __found;
    }
}
__GRIDLENS_DEVICE _Two atomicAdd(_Two* __p, _Two __value) {
    return {atomicAdd(&__p->x, __value.x), atomicAdd(&__p->y, __value.y)};
}
#endif

#undef __GRIDLENS_TYPE
#undef __GRIDLENS_WORD
#undef __GRIDLENS_FRACTION
#undef _One
#undef _Two
#undef _OneRaw
#undef _TwoRaw
#undef _Name
#undef _Format
#undef _Member
#undef _Rounded
#undef _From
#undef _Saturated
#undef _Unary
#undef _Binary
#undef _Ternary
#undef _Operator
#undef _Test
#undef _Comparison
#undef _Function
#undef _ToInteger
#undef _ToIntegers
#undef _Shuffle
