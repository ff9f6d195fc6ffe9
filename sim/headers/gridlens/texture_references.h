// The texture<> references of CUDA 11 and before. The front end includes this only in a file that declares one, since
// other programs have a `texture` of their own. It also makes each one __managed__, so that a kernel sees the modes
// that the host sets.
#pragma once

#include "sampling.h"

#define cudaTextureType1D 0x01
#define cudaTextureType2D 0x02
#define cudaTextureType3D 0x03
#define cudaTextureTypeCubemap 0x0C
#define cudaTextureType1DLayered 0xF1
#define cudaTextureType2DLayered 0xF2
#define cudaTextureTypeCubemapLayered 0xFC

// clang-format off
template <class _T, int _Shape = cudaTextureType1D, cudaTextureReadMode _Read = cudaReadModeElementType>
struct texture : textureReference {
    __host__ __device__ constexpr texture(int __normalized = 0, cudaTextureFilterMode __filter = cudaFilterModePoint,
                                          cudaTextureAddressMode __mode = cudaAddressModeClamp)
        : textureReference{__normalized, __filter, {__mode, __mode, __mode}, cudaCreateChannelDesc<_T>(), _Read, {}, {}} {}
};

/// What a read gives: the element, or as many floats.
template <class _T, cudaTextureReadMode _Read, int _Count = __gridlens_channels<_T>::__count>
using __gridlens_sampled = std::conditional_t<_Read == cudaReadModeElementType, _T,
                                              std::conditional_t<_Count == 4, float4, std::conditional_t<_Count == 2, float2, float>>>;

#define __GRIDLENS_TEXTURE_READ(name, parameters, arguments)                                                       \
    template <class _T, int _Shape, cudaTextureReadMode _Read>                                                     \
    __GRIDLENS_DEVICE __gridlens_sampled<_T, _Read> name(const texture<_T, _Shape, _Read>& __texture, __GRIDLENS_LIST parameters) { \
        return __gridlens_sampling::__##name<__gridlens_sampled<_T, _Read>>(__texture, __GRIDLENS_LIST arguments); \
    }
__GRIDLENS_EACH_TEXTURE_READ(__GRIDLENS_TEXTURE_READ)
#undef __GRIDLENS_TEXTURE_READ

// Not inline, which is how the front end tells a call that has left CUDA.
static cudaError_t cudaBindTexture(size_t* __offset, const textureReference* __texture, const void* __memory,
                                          const cudaChannelFormatDesc* __format, size_t __bytes = UINT_MAX) {
    cudaResourceDesc __resource = {cudaResourceTypeLinear};
    __resource.res.linear = {const_cast<void*>(__memory), *__format, __bytes};
    return __cudaBindTexture("cudaBindTexture", __offset, __texture, &__resource);
}
static cudaError_t cudaBindTexture(size_t* __offset, const textureReference& __texture, const void* __memory,
                                          const cudaChannelFormatDesc& __format, size_t __bytes = UINT_MAX) {
    return cudaBindTexture(__offset, &__texture, __memory, &__format, __bytes);
}
static cudaError_t cudaBindTexture(size_t* __offset, const textureReference& __texture, const void* __memory,
                                          size_t __bytes = UINT_MAX) {
    return cudaBindTexture(__offset, &__texture, __memory, &__texture.channelDesc, __bytes);
}

static cudaError_t cudaBindTexture2D(size_t* __offset, const textureReference* __texture, const void* __memory,
                                            const cudaChannelFormatDesc* __format, size_t __width, size_t __height, size_t __pitch) {
    cudaResourceDesc __resource = {cudaResourceTypePitch2D};
    __resource.res.pitch2D = {const_cast<void*>(__memory), *__format, __width, __height, __pitch};
    return __cudaBindTexture("cudaBindTexture2D", __offset, __texture, &__resource);
}
static cudaError_t cudaBindTexture2D(size_t* __offset, const textureReference& __texture, const void* __memory,
                                            const cudaChannelFormatDesc& __format, size_t __width, size_t __height, size_t __pitch) {
    return cudaBindTexture2D(__offset, &__texture, __memory, &__format, __width, __height, __pitch);
}
static cudaError_t cudaBindTexture2D(size_t* __offset, const textureReference& __texture, const void* __memory,
                                            size_t __width, size_t __height, size_t __pitch) {
    return cudaBindTexture2D(__offset, &__texture, __memory, &__texture.channelDesc, __width, __height, __pitch);
}

// An array knows its own format.
static cudaError_t cudaBindTextureToArray(const textureReference* __texture, cudaArray_const_t __array,
                                                 const cudaChannelFormatDesc*) {
    cudaResourceDesc __resource = {cudaResourceTypeArray};
    __resource.res.array.array = const_cast<cudaArray_t>(__array);
    return __cudaBindTexture("cudaBindTextureToArray", nullptr, __texture, &__resource);
}
static cudaError_t cudaBindTextureToArray(const textureReference& __texture, cudaArray_const_t __array,
                                                 const cudaChannelFormatDesc& = {}) {
    return cudaBindTextureToArray(&__texture, __array, nullptr);
}

static cudaError_t cudaUnbindTexture(const textureReference* __texture) {
    return __cudaBindTexture("cudaUnbindTexture", nullptr, __texture, nullptr);
}
static cudaError_t cudaUnbindTexture(const textureReference& __texture) { return cudaUnbindTexture(&__texture); }
