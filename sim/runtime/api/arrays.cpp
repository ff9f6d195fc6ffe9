// The CUDA functions that allocate, describe and copy arrays.
#include "sim/runtime/arrays.h"

#include "sim/runtime/naming.h"
#include "sim/runtime/transfer.h"

#include <memory>

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

/// A freed one stays, to explain a later use of its handle.
std::map<cudaArray_const_t, std::unique_ptr<cudaArray>>& all_arrays() {
    static auto& all =
        *new std::map<cudaArray_const_t, std::unique_ptr<cudaArray>>; // Outlives the program's destructors.
    return all;
}

std::size_t texel_bytes(const __gridlens_texels& texels) {
    return static_cast<std::size_t>(texels.__channels) * static_cast<std::size_t>(texels.__channel_bytes);
}

/// The limits of every GPU since 2016.
void require_array_shape(cudaExtent extent, unsigned flags) {
    const bool is_layered = (flags & cudaArrayLayered) != 0, is_cube = (flags & cudaArrayCubemap) != 0;
    require(extent.width != 0 && (is_layered ? extent.depth != 0 : extent.height != 0 || extent.depth == 0),
            tr_later("A side is 0. Only the last sides may be, for an array of fewer dimensions."));
    require(!is_cube || (extent.width == extent.height && (is_layered ? extent.depth % 6 == 0 : extent.depth == 6)),
            tr_later("A cubemap has square faces, and a depth of 6 for each cube."));
    const cudaExtent largest = is_layered || is_cube ? cudaExtent{32768, 32768, 2048}
                               : extent.depth != 0   ? cudaExtent{16384, 16384, 32768}
                                                     : cudaExtent{131072, 65536, 0};
    require(extent.width <= largest.width && extent.height <= largest.height && extent.depth <= largest.depth,
            tr_later("A side is longer than a texture's may be. An array's sides are in elements, not bytes."));
}

cudaError_t allocate_array(const char* name, cudaArray_t* handle, const cudaChannelFormatDesc* format,
                           cudaExtent extent, unsigned flags) {
    return device_call(name, [&](Runtime& runtime) {
        answer(handle) = nullptr;
        require_flags(flags, cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather);
        require(format != nullptr, tr_later("The format is a null pointer. Make one with cudaCreateChannelDesc."));
        require_array_shape(extent, flags);
        __gridlens_texels texels = texels_of(*format, extent);
        Allocation& memory = runtime.allocate({.size = texels.__pitch * static_cast<std::size_t>(texels.__height) *
                                                       static_cast<std::size_t>(texels.__depth),
                                               .pitch = texels.__pitch,
                                               .name = runtime.call_text().variable(0),
                                               .texel = texel_type(texels)});
        texels.__first = reinterpret_cast<char*>(memory.address);
        auto array = std::make_unique<cudaArray>(cudaArray{&memory, *format, extent, flags, texels});
        *handle = array.get();
        all_arrays()[*handle] = std::move(array);
        runtime.add_step(StepKind::Allocate, memory.size, 0, false);
    });
}

/// A place in an array, with `x` in bytes.
struct ArrayPlace {
    cudaArray_const_t array;
    std::size_t x, y, argument;
};

/// Without a height, the width may run on into later rows.
cudaError_t copy_array_rows(const char* name, ArrayPlace place, bool to_array, Rows other, std::size_t width,
                            std::optional<std::size_t> height, cudaMemcpyKind kind,
                            std::optional<cudaStream_t> stream) {
    return device_call(name, [&](Runtime& runtime) {
        const cudaArray& array = array_of(place.array);
        const std::size_t pitch = array.texels.__pitch, rows = array.memory->size / pitch;
        if (place.x >= pitch || place.y >= rows || (height && (width > pitch - place.x || *height > rows - place.y))) {
            throw ApiFailure{cudaErrorInvalidValue,
                             tr("The copy does not fit in {}, which is {} bytes wide and {} high. Widths are in bytes, "
                                "and heights in rows.",
                                name_of(*array.memory), grouped(pitch), grouped(rows)),
                             allocated_here(array.memory->where)};
        }
        const Rows inside{array.texels.__first + place.y * pitch + place.x, place.argument, pitch};
        copy_memory(runtime, to_array ? inside : other, to_array ? other : inside, {width, height.value_or(1), 1}, kind,
                    stream);
    });
}

} // namespace

const cudaArray& gridlens::runtime::array_of(cudaArray_const_t handle) {
    require(all_arrays().contains(handle),
            tr_later("The array was never allocated. Make it with cudaMallocArray, and check that the call succeeded."),
            cudaErrorInvalidResourceHandle);
    const Allocation& memory = *handle->memory;
    if (!memory.freed) return *handle;
    throw ApiFailure{cudaErrorInvalidResourceHandle,
                     tr("{} was freed on line {}. Free it after its last use.", name_of(memory), memory.freed_at.line),
                     freed_here(memory.freed_at)};
}

__gridlens_texels gridlens::runtime::texels_of(const cudaChannelFormatDesc& format, cudaExtent extent) {
    const int bits = format.x, channels = format.z != 0 ? 4 : 1 + (format.y != 0 ? 1 : 0);
    const bool is_integer = format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
    require((is_integer || format.f == cudaChannelFormatKindFloat) &&
                (bits == 32 || bits == 16 || (bits == 8 && is_integer)) && format.y == (channels > 1 ? bits : 0) &&
                format.z == (channels > 2 ? bits : 0) && format.w == format.z,
            tr_later("A texture's element has 1, 2 or 4 equal channels, each a float or an integer of up to 32 bits. "
                     "For three values use four channels, and for a double an int2."),
            cudaErrorInvalidChannelDescriptor);
    const auto side = [](std::size_t length) { return static_cast<int>(std::max<std::size_t>(length, 1)); };
    return {nullptr,
            extent.width * static_cast<std::size_t>(channels * bits / 8),
            side(extent.width),
            side(extent.height),
            side(extent.depth),
            channels,
            bits / 8,
            format.f};
}

ValueType gridlens::runtime::texel_type(const __gridlens_texels& texels) {
    using enum Scalar;
    static constexpr std::pair<Scalar, const char*> by_kind_and_size[3][3] = {
        {{I8, "char"}, {I16, "short"}, {I32, "int"}},
        {{U8, "uchar"}, {U16, "ushort"}, {U32, "uint"}},
        {{Opaque, ""}, {F16, "half"}, {F32, "float"}}};
    const auto& [scalar, stem] = by_kind_and_size[texels.__kind][texels.__channel_bytes / 2];
    if (texels.__channels == 1) return type_of(scalar);
    ValueType type{stem + std::to_string(texels.__channels), static_cast<std::uint32_t>(texel_bytes(texels))};
    for (int channel = 0; channel < texels.__channels; ++channel)
        type.fields.push_back(
            {{"xyzw"[channel]}, static_cast<std::uint32_t>(channel * texels.__channel_bytes), scalar});
    return type;
}

cudaMemcpy3DParms gridlens::runtime::without_arrays(cudaMemcpy3DParms copy) {
    const cudaExtent extent = copy.extent;
    const auto replace = [&](cudaArray_t handle, cudaPos& position, cudaPitchedPtr& memory) {
        if (handle == nullptr) return;
        require(memory.ptr == nullptr, tr_later("One side of the copy has both an array and a pointer. Start the "
                                                "parameters as zeros, with = {0}, and set just one."));
        const __gridlens_texels& texels = array_of(handle).texels;
        const auto fits = [](std::size_t first, std::size_t count, int side) {
            return count <= static_cast<std::size_t>(side) && first <= static_cast<std::size_t>(side) - count;
        };
        require(fits(position.x, extent.width, texels.__width) && fits(position.y, extent.height, texels.__height) &&
                    fits(position.z, extent.depth, texels.__depth),
                tr_later("The copy does not fit in the array. With an array, the extent is in elements, not bytes."));
        memory = {texels.__first, texels.__pitch, texels.__pitch, static_cast<std::size_t>(texels.__height)};
        position.x *= texel_bytes(texels);
        copy.extent.width = extent.width * texel_bytes(texels);
    };
    replace(copy.srcArray, copy.srcPos, copy.srcPtr);
    replace(copy.dstArray, copy.dstPos, copy.dstPtr);
    require(copy.srcArray == nullptr || copy.dstArray == nullptr ||
                texel_bytes(copy.srcArray->texels) == texel_bytes(copy.dstArray->texels),
            tr_later("The two arrays' elements differ in size."));
    return copy;
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, size_t width, size_t height,
                            unsigned flags) {
    return allocate_array(__func__, array, desc, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, cudaExtent extent,
                              unsigned flags) {
    return allocate_array(__func__, array, desc, extent, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    void* memory = nullptr;
    const cudaError_t error = device_call(__func__, [&](Runtime&) {
        if (array != nullptr) memory = array_of(array).texels.__first;
    });
    return error != cudaSuccess ? error : cudaFree(memory);
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* desc, cudaArray_const_t array) {
    return device_call(__func__, [&](Runtime&) { answer(desc) = array_of(array).format; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* desc, cudaExtent* extent, unsigned* flags, cudaArray_t array) {
    return device_call(__func__, [&](Runtime&) {
        const cudaArray& known = array_of(array);
        if (desc != nullptr) *desc = known.format;
        if (extent != nullptr) *extent = known.extent;
        if (flags != nullptr) *flags = known.flags;
    });
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t count,
                              cudaMemcpyKind kind) {
    return copy_array_rows(__func__, {dst, wOffset, hOffset, 0}, true, {src, 3}, count, {}, kind, blocking);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t count,
                                   cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_array_rows(__func__, {dst, wOffset, hOffset, 0}, true, {src, 3}, count, {}, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void* dst, cudaArray_const_t src, size_t wOffset, size_t hOffset, size_t count,
                                cudaMemcpyKind kind) {
    return copy_array_rows(__func__, {src, wOffset, hOffset, 1}, false, {dst, 0}, count, {}, kind, blocking);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t spitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_array_rows(__func__, {dst, wOffset, hOffset, 0}, true, {src, 3, spitch}, width, height, kind, blocking);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t wOffset, size_t hOffset, const void* src, size_t spitch,
                                     size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_array_rows(__func__, {dst, wOffset, hOffset, 0}, true, {src, 3, spitch}, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                  size_t width, size_t height, cudaMemcpyKind kind) {
    return copy_array_rows(__func__, {src, wOffset, hOffset, 2}, false, {dst, 0, dpitch}, width, height, kind,
                           blocking);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* dst, size_t dpitch, cudaArray_const_t src, size_t wOffset, size_t hOffset,
                                       size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_array_rows(__func__, {src, wOffset, hOffset, 2}, false, {dst, 0, dpitch}, width, height, kind, stream);
}
