// A texture unit in plain device code: addressing, conversion and filtering. So a texel is read by an ordinary load,
// which is checked and drawn on both devices. The roundings are those measured on an H200; see docs/libraries.md.
#pragma once

#include "texture_api.h"
#include "threads.h"

// clang-format off
namespace __gridlens_sampling {

/// The runtime fills this table, and finds it by its name. Slot 0 stays empty, as does that of a destroyed object: a
/// read through it is one through a null pointer.
__GRIDLENS_DEVICE const textureReference& __object(unsigned long long __handle) {
    static __device__ textureReference __gridlens_textures[__gridlens_texture_slots];
    return __gridlens_textures[__handle < __gridlens_texture_slots ? __handle : 0];
}

template <class _S> struct __four { _S x, y, z, w; };

__GRIDLENS_DEVICE float __from_half(unsigned __bits) {
    const unsigned __sign = (__bits & 0x8000) << 16, __rest = (__bits & 0x7fff) << 13;
    const unsigned __finite = __builtin_bit_cast(unsigned, __builtin_bit_cast(float, __rest) * 0x1p112f);
    return __builtin_bit_cast(float, __sign | (__rest >= 0x0f800000 ? __rest | 0x7f800000 : __finite));
}

/// The integer that stands for 1.
__GRIDLENS_DEVICE float __full_scale(const __gridlens_texels& __texels) {
    return (1 << (8 * __texels.__channel_bytes - (__texels.__kind == cudaChannelFormatKindSigned))) - 1;
}

/// The unit widens a channel to 32 bits, which the kernel takes as the type that it asked for. It filters integers
/// before it normalizes them.
template <class _S, bool _ForFilter>
__GRIDLENS_DEVICE _S __channel(const textureReference& __t, const char* __texel, int __index) {
    constexpr bool __wants_float = __is_same(_S, float);
    const int __bytes = __t.__texels.__channel_bytes;
    const bool __is_signed = __t.__texels.__kind == cudaChannelFormatKindSigned;
    if (__index > 0 && __index >= __t.__texels.__channels) return 0;
    int __bits;
    if (__bytes == 1) {
        __bits = ((const unsigned char*)__texel)[__index];
        if (__is_signed) __bits = (signed char)__bits;
    } else if (__bytes == 2) {
        __bits = ((const unsigned short*)__texel)[__index];
        if (__is_signed) __bits = (short)__bits;
    } else if constexpr (sizeof(_S) == 4) {
        return ((const _S*)__texel)[__index];
    } else {
        return _S(((const int*)__texel)[__index]);
    }
    if (__t.__texels.__kind == cudaChannelFormatKindFloat) {
        __bits = __builtin_bit_cast(int, __from_half(__bits));
    } else if (__t.__read_mode == cudaReadModeNormalizedFloat) {
        const float __largest = __full_scale(__t.__texels);
        __bits = __builtin_bit_cast(int, _ForFilter ? float(__bits) : __bits < -__largest ? -1.0f : __bits / __largest);
    }
    if constexpr (__wants_float) return __builtin_bit_cast(float, __bits);
    else return _S(__bits);
}

template <class _S, bool _ForFilter> __GRIDLENS_DEVICE _S __border(const textureReference& __t, int __index) {
    const float __colour = __t.__border[__index];
    if constexpr (__is_same(_S, float)) {
        if (__t.__read_mode != cudaReadModeNormalizedFloat) return __colour;
        const float __largest = __full_scale(__t.__texels), __least = __t.__texels.__kind == cudaChannelFormatKindSigned ? -1 : 0;
        return __builtin_truncf((__colour > 1 ? 1 : __colour < __least ? +__least : +__colour) * __largest) / (_ForFilter ? 1 : __largest);
    } else {
        return _S(__builtin_bit_cast(int, __colour));
    }
}

__GRIDLENS_DEVICE char* __row(const __gridlens_texels& __texels, int __y, int __z) {
    return __texels.__first + ((long long)__z * __texels.__height + __y) * __texels.__pitch;
}

/// A negative index stands for the border.
template <class _T, bool _ForFilter = false, class _S = typename __gridlens_channels<_T>::__scalar>
__GRIDLENS_DEVICE __four<_S> __texel(const textureReference& __t, int __x, int __y, int __z) {
    constexpr int __count = __gridlens_channels<_T>::__count;
    static_assert(__count != 0, "a texture holds 1, 2 or 4 floats, or integers of up to 32 bits");
    if ((__x | __y | __z) < 0 && __t.__texels.__first != nullptr)
        return {__border<_S, _ForFilter>(__t, 0), __border<_S, _ForFilter>(__t, 1), __border<_S, _ForFilter>(__t, 2), __border<_S, _ForFilter>(__t, 3)};
    const char* __at = __row(__t.__texels, __y, __z) + (long long)__x * (__t.__texels.__channels * __t.__texels.__channel_bytes);
    __four<_S> __value = {__channel<_S, _ForFilter>(__t, __at, 0)};
    if constexpr (__count > 1) __value.y = __channel<_S, _ForFilter>(__t, __at, 1);
    if constexpr (__count > 2) __value.z = __channel<_S, _ForFilter>(__t, __at, 2), __value.w = __channel<_S, _ForFilter>(__t, __at, 3);
    return __value;
}

template <class _T, class _V> __GRIDLENS_DEVICE _T __result(__four<_V> __v) {
    typedef typename __gridlens_channels<_T>::__scalar _S;
    if constexpr (__gridlens_channels<_T>::__count == 4) return {_S(__v.x), _S(__v.y), _S(__v.z), _S(__v.w)};
    else if constexpr (__gridlens_channels<_T>::__count == 2) return {_S(__v.x), _S(__v.y)};
    else return _T{_S(__v.x)};
}

/// The two texels round a coordinate, and the second one's weight in 256ths.
struct __axis { int __low, __high, __weight; };

__GRIDLENS_DEVICE int __clamped(int __index, int __size) { return __index < 0 ? 0 : __index < __size ? __index : __size - 1; }

/// `__index` is at most one period outside the texture.
__GRIDLENS_DEVICE int __addressed(int __index, int __size, cudaTextureAddressMode __mode) {
    if (__mode == cudaAddressModeBorder) return __index < __size ? __index : -1;
    if (__mode == cudaAddressModeWrap) return __index < 0 ? __index + __size : __index < __size ? __index : __index - __size;
    if (__mode == cudaAddressModeMirror && __index >= __size) __index = 2 * __size - 1 - __index;
    return __clamped(__index, __size);
}

/// Doubles hold each step exactly, as the hardware's fixed point does.
__GRIDLENS_DEVICE __axis __locate(float __coordinate, int __size, cudaTextureAddressMode __mode, bool __normalized, bool __linear,
                                  bool __gathers = false) {
    const bool __repeats = __mode == cudaAddressModeWrap || __mode == cudaAddressModeMirror;
    if (__repeats && !__normalized) __mode = cudaAddressModeClamp;
    double __x = __builtin_fabsf(__coordinate) < 0x1p-126f ? 0 : __coordinate;
    // A normalized coordinate keeps 21 bits of fraction, or enough to tell 256ths of a texel apart.
    const double __steps = __size <= 8192 ? 1 << 21 : 256ll << (32 - __builtin_clz(__size - 1));
    if (__normalized) __x = __builtin_floor(__x * __steps) / __steps;
    if (__mode == cudaAddressModeWrap) __x -= __builtin_floor(__x);
    if (__mode == cudaAddressModeMirror) __x -= 2 * __builtin_floor(__x / 2);
    if (__normalized) __x *= __size;
    const double __limit = 2.0 * __size + 2;
    __x = __x != __x ? 0 : __x < -2 ? -2 : __x > __limit ? __limit : __x;
    int __fixed = __linear ? int(__builtin_floor(__x * 256 + 0.5)) - 128 : int(__builtin_floor(__x)) * 256;
    if (__mode == cudaAddressModeClamp && !__gathers) __fixed = __clamped(__fixed, 256 * (__size - 1) + 1);
    return {__addressed(__fixed >> 8, __size, __mode), __addressed((__fixed >> 8) + 1, __size, __mode), __fixed & 255};
}

/// Only a read that gives floats can be filtered.
template <class _T> __GRIDLENS_DEVICE bool __is_linear(const textureReference& __t) {
    return __is_same(typename __gridlens_channels<_T>::__scalar, float) && __t.filterMode == cudaFilterModeLinear;
}

/// A corner's weight, in 256ths. The unit splits the whole between the planes, a plane's between its columns, and a
/// column's between its rows, rounding each time.
__GRIDLENS_DEVICE int __share(int __x, int __y, int __z, bool __right, bool __below, bool __behind) {
    const int __plane = __behind ? +__z : 256 - __z, __rightward = (__plane * __x + 128) >> 8;
    const int __column = __right ? +__rightward : __plane - __rightward;
    const int __diagonal = (__column * (__right ? +__y : 256 - __y) + 128) >> 8;
    return __right == __below ? +__diagonal : __column - __diagonal;
}

/// A filtered value has 16 bits if the texels have no more. Ties go away from zero.
__GRIDLENS_DEVICE float __rounded(const __gridlens_texels& __texels, double __sum) {
    if (__texels.__kind != cudaChannelFormatKindFloat) {
        const double __largest = __texels.__kind == cudaChannelFormatKindSigned ? 32767 : 65535;
        const double __steps = __builtin_floor(__sum * __largest / __full_scale(__texels) + 0.5);
        return __steps < -__largest ? -1 : __steps / __largest;
    }
    const long long __half_step = __texels.__channel_bytes == 2 ? 1ll << 41 : 1ll << 28;
    return __sum != __sum ? +__sum : __builtin_bit_cast(double, (__builtin_bit_cast(long long, __sum) + __half_step) & -2 * __half_step);
}

/// A texel with no weight is not read, so that the picture shows just those that count.
template <class _T, int _Axes>
__GRIDLENS_DEVICE _T __blend(const textureReference& __t, __axis __x, __axis __y, __axis __z) {
    if constexpr (__is_same(typename __gridlens_channels<_T>::__scalar, float)) {
        if (__is_linear<_T>(__t)) {
            __four<double> __sum = {-0.0, -0.0, -0.0, -0.0};
            for (int __corner = 0; __corner < 1 << _Axes; ++__corner) {
                const bool __right = __corner & 1, __below = __corner & 2, __behind = __corner & 4;
                const double __weight = __share(__x.__weight, __y.__weight, __z.__weight, __right, __below, __behind) * 0x1p-8;
                if (__weight == 0) continue;
                const __four<float> __v = __texel<_T, true>(__t, __right ? +__x.__high : +__x.__low, __below ? +__y.__high : +__y.__low,
                                                      __behind ? +__z.__high : +__z.__low);
                __sum = {__sum.x + __weight * __v.x, __sum.y + __weight * __v.y, __sum.z + __weight * __v.z, __sum.w + __weight * __v.w};
            }
            // Only the channels that are asked for: a kernel may have dozens of these reads, each inlined.
            __four<float> __value = {__rounded(__t.__texels, __sum.x)};
            if constexpr (sizeof(_T) > 4) __value.y = __rounded(__t.__texels, __sum.y);
            if constexpr (sizeof(_T) > 8) __value.z = __rounded(__t.__texels, __sum.z), __value.w = __rounded(__t.__texels, __sum.w);
            return __result<_T>(__value);
        }
    }
    return __result<_T>(__texel<_T>(__t, __x.__low, __y.__low, __z.__low));
}

/// A negative number counts as a large one.
__GRIDLENS_DEVICE int __layer_among(int __layer, int __count) { return unsigned(__layer) < __count ? +__layer : __count - 1; }

/// With fewer than three axes, `__layer` chooses the slice.
template <class _T, int _Axes>
__GRIDLENS_DEVICE _T __sample(const textureReference& __t, float __x, float __y, float __z, int __layer, bool __normalized) {
    const __gridlens_texels& __texels = __t.__texels;
    const bool __linear = __is_linear<_T>(__t);
    __axis __down = {}, __deep = {__layer_among(__layer, __texels.__depth)};
    if constexpr (_Axes > 1) __down = __locate(__y, __texels.__height, __t.addressMode[1], __normalized, __linear);
    if constexpr (_Axes > 2) __deep = __locate(__z, __texels.__depth, __t.addressMode[2], __normalized, __linear);
    return __blend<_T, _Axes>(__t, __locate(__x, __texels.__width, __t.addressMode[0], __normalized, __linear), __down, __deep);
}

template <class _T> __GRIDLENS_DEVICE _T __tex1Dfetch(const textureReference& __t, int __x) {
    return __result<_T>(__texel<_T>(__t, __x < __t.__texels.__width ? __x : -1, 0, 0));
}
template <class _T> __GRIDLENS_DEVICE _T __tex1DLayered(const textureReference& __t, float __x, int __layer) {
    return __sample<_T, 1>(__t, __x, 0, 0, __layer, __t.normalized);
}
template <class _T> __GRIDLENS_DEVICE _T __tex2DLayered(const textureReference& __t, float __x, float __y, int __layer) {
    return __sample<_T, 2>(__t, __x, __y, 0, __layer, __t.normalized);
}
template <class _T> __GRIDLENS_DEVICE _T __tex2D(const textureReference& __t, float __x, float __y) { return __tex2DLayered<_T>(__t, __x, __y, 0); }
/// The unit reads a row at y = 0, so a border on the second axis shows.
template <class _T> __GRIDLENS_DEVICE _T __tex1D(const textureReference& __t, float __x) { return __tex2D<_T>(__t, __x, 0); }
template <class _T> __GRIDLENS_DEVICE _T __tex3D(const textureReference& __t, float __x, float __y, float __z) {
    return __sample<_T, 3>(__t, __x, __y, __z, 0, __t.normalized);
}

/// The direction's longest component chooses the face, and the other two the place on it.
template <class _T> __GRIDLENS_DEVICE _T __texCubemapLayered(const textureReference& __t, float __x, float __y, float __z, int __layer) {
    const float __ax = __builtin_fabsf(__x), __ay = __builtin_fabsf(__y), __az = __builtin_fabsf(__z);
    int __face = 4 + (__z < 0);
    float __m = __az, __s = __z < 0 ? -__x : __x, __u = -__y;
    if (__ay > __az && __ay >= __ax) __face = 2 + (__y < 0), __m = __ay, __s = __x, __u = __y < 0 ? -__z : __z;
    else if (__ax > __az) __face = __x < 0, __m = __ax, __s = __x < 0 ? __z : -__z;
    __face += 6 * __layer_among(__layer, __t.__texels.__depth / 6);
    return __sample<_T, 2>(__t, (__s / __m + 1) / 2, (__u / __m + 1) / 2, 0, __face, true);
}
template <class _T> __GRIDLENS_DEVICE _T __texCubemap(const textureReference& __t, float __x, float __y, float __z) {
    return __texCubemapLayered<_T>(__t, __x, __y, __z, 0);
}

template <class _T> __GRIDLENS_DEVICE auto __component(const textureReference& __t, int __x, int __y, int __index) {
    const auto __v = __texel<_T>(__t, __x, __y, 0);
    return typename __gridlens_channels<_T>::__scalar(__index == 0 ? +__v.x : __index == 1 ? +__v.y : __index == 2 ? +__v.z : +__v.w);
}
template <class _T> __GRIDLENS_DEVICE _T __tex2Dgather(const textureReference& __t, float __x, float __y, int __index) {
    const __axis __across = __locate(__x, __t.__texels.__width, __t.addressMode[0], __t.normalized, true, true);
    const __axis __down = __locate(__y, __t.__texels.__height, __t.addressMode[1], __t.normalized, true, true);
    return {__component<_T>(__t, __across.__low, __down.__high, __index), __component<_T>(__t, __across.__high, __down.__high, __index),
            __component<_T>(__t, __across.__high, __down.__low, __index), __component<_T>(__t, __across.__low, __down.__low, __index)};
}

/// A surface's x counts bytes. Says whether there is anything to access.
template <class _T>
__GRIDLENS_DEVICE bool __on_surface(const __gridlens_texels& __texels, int& __x, int& __y, int& __z, cudaSurfaceBoundaryMode __mode) {
    const int __size = sizeof(_T), __across = __texels.__pitch / __size;
    if (__texels.__first == nullptr) return true;
    if (unsigned(__x) / __size < __across && unsigned(__y) < __texels.__height && unsigned(__z) < __texels.__depth) return true;
    if (__mode == cudaBoundaryModeZero) return false;
    if (__mode == cudaBoundaryModeClamp) {
        __x = __clamped(__x / __size, __across) * __size, __y = __clamped(__y, __texels.__height), __z = __clamped(__z, __texels.__depth);
    } else if (unsigned(__x) / __size >= __across || __texels.__depth > 1) {
        __trap(); // The address might be another texel's. A row beyond the last is left to the bounds check, which says more.
    }
    return true;
}
template <class _T>
__GRIDLENS_DEVICE _T __read_surface(unsigned long long __surface, int __x, int __y, int __z, cudaSurfaceBoundaryMode __mode) {
    const __gridlens_texels& __texels = __object(__surface).__texels;
    if (!__on_surface<_T>(__texels, __x, __y, __z, __mode)) return _T();
    return *(const _T*)(__row(__texels, __y, __z) + __x);
}
template <class _T>
__GRIDLENS_DEVICE void __write_surface(_T __value, unsigned long long __surface, int __x, int __y, int __z, cudaSurfaceBoundaryMode __mode) {
    const __gridlens_texels& __texels = __object(__surface).__texels;
    if (__on_surface<_T>(__texels, __x, __y, __z, __mode)) *(_T*)(__row(__texels, __y, __z) + __x) = __value;
}

} // namespace __gridlens_sampling

#define __GRIDLENS_LIST(...) __VA_ARGS__
#define __GRIDLENS_EACH_TEXTURE_READ(apply)                                                         \
    apply(tex1Dfetch, (int __x), (__x))                                                             \
    apply(tex1D, (float __x), (__x))                                                                \
    apply(tex2D, (float __x, float __y), (__x, __y))                                                \
    apply(tex3D, (float __x, float __y, float __z), (__x, __y, __z))                                \
    apply(tex1DLayered, (float __x, int __layer), (__x, __layer))                                   \
    apply(tex2DLayered, (float __x, float __y, int __layer), (__x, __y, __layer))                   \
    apply(texCubemap, (float __x, float __y, float __z), (__x, __y, __z))                           \
    apply(texCubemapLayered, (float __x, float __y, float __z, int __layer), (__x, __y, __z, __layer))

#define __GRIDLENS_TEXTURE_READ(name, parameters, arguments)                                                              \
    template <class _T> __GRIDLENS_DEVICE _T name(cudaTextureObject_t __texture, __GRIDLENS_LIST parameters) {            \
        return __gridlens_sampling::__##name<_T>(__gridlens_sampling::__object(__texture), __GRIDLENS_LIST arguments);    \
    }                                                                                                                     \
    template <class _T> __GRIDLENS_DEVICE void name(_T* __to, cudaTextureObject_t __texture, __GRIDLENS_LIST parameters) { \
        *__to = name<_T>(__texture, __GRIDLENS_LIST arguments);                                                           \
    }
__GRIDLENS_EACH_TEXTURE_READ(__GRIDLENS_TEXTURE_READ)
__GRIDLENS_TEXTURE_READ(tex2Dgather, (float __x, float __y, int __index = 0), (__x, __y, __index))
#undef __GRIDLENS_TEXTURE_READ

#define __GRIDLENS_SURFACE(name, parameters, place)                                                                       \
    template <class _T> __GRIDLENS_DEVICE _T name##read(cudaSurfaceObject_t __surface, __GRIDLENS_LIST parameters,        \
                                                        cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {          \
        return __gridlens_sampling::__read_surface<_T>(__surface, __GRIDLENS_LIST place, __mode);                         \
    }                                                                                                                     \
    template <class _T> __GRIDLENS_DEVICE void name##read(_T* __to, cudaSurfaceObject_t __surface, __GRIDLENS_LIST parameters, \
                                                          cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {        \
        *__to = __gridlens_sampling::__read_surface<_T>(__surface, __GRIDLENS_LIST place, __mode);                        \
    }                                                                                                                     \
    template <class _T> __GRIDLENS_DEVICE void name##write(_T __value, cudaSurfaceObject_t __surface, __GRIDLENS_LIST parameters, \
                                                           cudaSurfaceBoundaryMode __mode = cudaBoundaryModeTrap) {       \
        __gridlens_sampling::__write_surface(__value, __surface, __GRIDLENS_LIST place, __mode);                          \
    }
__GRIDLENS_SURFACE(surf1D, (int __x), (__x, 0, 0))
__GRIDLENS_SURFACE(surf2D, (int __x, int __y), (__x, __y, 0))
__GRIDLENS_SURFACE(surf3D, (int __x, int __y, int __z), (__x, __y, __z))
__GRIDLENS_SURFACE(surf1DLayered, (int __x, int __layer), (__x, 0, __layer))
__GRIDLENS_SURFACE(surf2DLayered, (int __x, int __y, int __layer), (__x, __y, __layer))
#undef __GRIDLENS_SURFACE
