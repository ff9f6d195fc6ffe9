// CUDA arrays, textures and surfaces as host code sees them.
#pragma once

#include "../driver_types.h"

enum cudaChannelFormatKind : int {
    cudaChannelFormatKindSigned = 0,
    cudaChannelFormatKindUnsigned = 1,
    cudaChannelFormatKindFloat = 2,
    cudaChannelFormatKindNone = 3,
};

struct cudaChannelFormatDesc {
    int x, y, z, w;
    enum cudaChannelFormatKind f;
};

enum cudaResourceType : int {
    cudaResourceTypeArray = 0,
    cudaResourceTypeMipmappedArray = 1,
    cudaResourceTypeLinear = 2,
    cudaResourceTypePitch2D = 3,
};

enum cudaTextureAddressMode : int {
    cudaAddressModeWrap = 0,
    cudaAddressModeClamp = 1,
    cudaAddressModeMirror = 2,
    cudaAddressModeBorder = 3,
};

enum cudaTextureFilterMode : int { cudaFilterModePoint = 0, cudaFilterModeLinear = 1 };
enum cudaTextureReadMode : int { cudaReadModeElementType = 0, cudaReadModeNormalizedFloat = 1 };
enum cudaSurfaceBoundaryMode : int { cudaBoundaryModeZero = 0, cudaBoundaryModeClamp = 1, cudaBoundaryModeTrap = 2 };

#define cudaArrayDefault 0x00
#define cudaArrayLayered 0x01
#define cudaArraySurfaceLoadStore 0x02
#define cudaArrayCubemap 0x04
#define cudaArrayTextureGather 0x08

typedef const struct cudaArray* cudaArray_const_t;
typedef unsigned long long cudaTextureObject_t;
typedef unsigned long long cudaSurfaceObject_t;
struct cudaResourceViewDesc;

struct cudaResourceDesc {
    enum cudaResourceType resType;
    union {
        struct {
            cudaArray_t array;
        } array;
        struct {
            void* devPtr;
            struct cudaChannelFormatDesc desc;
            size_t sizeInBytes;
        } linear;
        struct {
            void* devPtr;
            struct cudaChannelFormatDesc desc;
            size_t width, height, pitchInBytes;
        } pitch2D;
    } res;
    unsigned flags;
};

struct cudaTextureDesc {
    enum cudaTextureAddressMode addressMode[3];
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureReadMode readMode;
    int sRGB;
    float borderColor[4];
    int normalizedCoords;
    unsigned maxAnisotropy;
    enum cudaTextureFilterMode mipmapFilterMode;
    float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;
    int disableTrilinearOptimization, seamlessCubemap;
};

/// Where a texture's elements are. Layers and a cube's faces count as depth.
struct __gridlens_texels {
    char* __first;
    size_t __pitch;
    int __width, __height, __depth;
    int __channels, __channel_bytes;
    enum cudaChannelFormatKind __kind;
};

/// All that a kernel needs to read a texture. An object is the number of one of these in a table on the device.
struct textureReference {
    int normalized;
    enum cudaTextureFilterMode filterMode;
    enum cudaTextureAddressMode addressMode[3];
    struct cudaChannelFormatDesc channelDesc;
    enum cudaTextureReadMode __read_mode;
    float __border[4];
    struct __gridlens_texels __texels;
};

enum { __gridlens_texture_slots = 4096 };

extern "C" {

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, size_t width, size_t height = 0,
                            unsigned flags = 0);
cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, cudaExtent extent,
                              unsigned flags = 0);
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array);
cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* desc, cudaExtent* extent, unsigned* flags, cudaArray_t array);

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t count,
                              cudaMemcpyKind kind);
cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t count,
                                   cudaMemcpyKind kind, cudaStream_t stream = nullptr);
cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t wOffset, size_t hOffset, size_t count,
                                cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t spitch,
                                size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t spitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream = nullptr);
cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                  size_t width, size_t height, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                       size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream = nullptr);

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object);
// What the functions of texture_references.h call. A null resource unbinds.
cudaError_t __cudaBindTexture(const char* call, size_t* offset, const textureReference* reference,
                              const cudaResourceDesc* resource);

} // extern "C"

// clang-format off
__GRIDLENS_BOTH constexpr cudaChannelFormatDesc cudaCreateChannelDesc(int __x, int __y, int __z, int __w, cudaChannelFormatKind __kind) {
    return {__x, __y, __z, __w, __kind};
}
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf() { return {16, 0, 0, 0, cudaChannelFormatKindFloat}; }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf1() { return cudaCreateChannelDescHalf(); }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf2() { return {16, 16, 0, 0, cudaChannelFormatKindFloat}; }
static inline cudaChannelFormatDesc cudaCreateChannelDescHalf4() { return {16, 16, 16, 16, cudaChannelFormatKindFloat}; }

/// The channels of a type that a texture can hold. Any other has none.
template <class _T> struct __gridlens_channels {
    typedef int __scalar;
    static constexpr int __count = 0;
    static constexpr cudaChannelFormatKind __kind = cudaChannelFormatKindNone;
};
#define __GRIDLENS_CHANNELS(T, Scalar, kind)                                              \
    template <> struct __gridlens_channels<T> {                                           \
        typedef Scalar __scalar;                                                          \
        static constexpr int __count = sizeof(T) / sizeof(Scalar);                        \
        static constexpr cudaChannelFormatKind __kind = cudaChannelFormatKind##kind;      \
    };
#define __GRIDLENS_TEXELS(name, T, kind) \
    __GRIDLENS_CHANNELS(T, T, kind) __GRIDLENS_CHANNELS(name##1, T, kind) __GRIDLENS_CHANNELS(name##2, T, kind) __GRIDLENS_CHANNELS(name##4, T, kind)
// NOLINTBEGIN(bugprone-sizeof-expression): a scalar is a texel of one channel.
__GRIDLENS_CHANNELS(char, char, Signed)
__GRIDLENS_TEXELS(char, signed char, Signed) __GRIDLENS_TEXELS(uchar, unsigned char, Unsigned)
__GRIDLENS_TEXELS(short, short, Signed) __GRIDLENS_TEXELS(ushort, unsigned short, Unsigned)
__GRIDLENS_TEXELS(int, int, Signed) __GRIDLENS_TEXELS(uint, unsigned, Unsigned)
__GRIDLENS_TEXELS(float, float, Float)
// NOLINTEND(bugprone-sizeof-expression)
#undef __GRIDLENS_TEXELS
#undef __GRIDLENS_CHANNELS

template <class _T> __GRIDLENS_BOTH constexpr cudaChannelFormatDesc cudaCreateChannelDesc() {
    typedef __gridlens_channels<_T> _Channels;
    constexpr int __bits = 8 * sizeof(typename _Channels::__scalar), __count = _Channels::__count;
    return {__count > 0 ? __bits : 0, __count > 1 ? __bits : 0, __count > 2 ? __bits : 0, __count > 2 ? __bits : 0, _Channels::__kind};
}
// clang-format on
