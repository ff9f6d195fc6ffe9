// The CUDA functions that make textures and surfaces. Kernels read them with sim/headers/gridlens/sampling.h.
#include "sim/runtime/arrays.h"
#include "sim/runtime/internal_variables.h"
#include "sim/runtime/naming.h"

#include <bitset>

using namespace gridlens;
using namespace gridlens::runtime;

namespace {

constexpr std::size_t texture_alignment = 512, texture_pitch_alignment = 32, longest_linear_texture = 1 << 28;

std::bitset<__gridlens_texture_slots> texture_slots_in_use;
std::size_t latest_texture_slot = 0;

void set_texture_slot(Runtime& runtime, std::size_t slot, const textureReference& texture) {
    for (Allocation* table : variables_named(runtime, "__gridlens_textures"))
        runtime.device.write(*table, slot * sizeof texture, &texture, sizeof texture);
}

/// Slots are taken in turn, so that a destroyed object's stays empty for as long as can be.
unsigned long long add_texture_object(Runtime& runtime, const textureReference& texture) {
    require(texture_slots_in_use.count() + 1 < texture_slots_in_use.size(),
            tr_later("gridlens keeps at most 4,095 textures and surfaces at once. Destroy those that are finished."),
            cudaErrorMemoryAllocation);
    do {
        latest_texture_slot = latest_texture_slot % (texture_slots_in_use.size() - 1) + 1;
    } while (texture_slots_in_use[latest_texture_slot]);
    texture_slots_in_use[latest_texture_slot] = true;
    set_texture_slot(runtime, latest_texture_slot, texture);
    return latest_texture_slot;
}

cudaError_t destroy_texture_object(const char* name, unsigned long long object) {
    return device_call(name, [&](Runtime& runtime) {
        if (object == 0) return;
        require(object < texture_slots_in_use.size() && texture_slots_in_use[object],
                tr_later("The object was never created, or has been destroyed already."));
        texture_slots_in_use[object] = false;
        set_texture_slot(runtime, object, {});
    });
}

Allocation& texture_memory(const Runtime& runtime, const void* pointer, bool must_be_aligned) {
    Allocation* memory = runtime.allocations.find(address_of(pointer));
    require(memory != nullptr, tr_later("The texture's memory is not on the device. Allocate it with cudaMalloc."));
    // A device variable has that alignment on a GPU, wherever it lies here.
    require(!must_be_aligned || (address_of(pointer) - memory->address) % texture_alignment == 0,
            tr_later("A texture must start at a multiple of 512 bytes into its allocation."));
    return *memory;
}

/// A reference's size is only a limit, and it may be misaligned if the program takes the offset, which is then 0.
__gridlens_texels texels_of_resource(Runtime& runtime, const cudaResourceDesc& resource, bool is_reference,
                                     bool takes_offset) {
    if (resource.resType == cudaResourceTypeArray) return array_of(resource.res.array.array).texels;
    const bool is_linear = resource.resType == cudaResourceTypeLinear;
    require(
        is_linear || resource.resType == cudaResourceTypePitch2D,
        tr_later(
            "The resource's type must be cudaResourceTypeArray, cudaResourceTypeLinear or cudaResourceTypePitch2D."));
    void* const first = is_linear ? resource.res.linear.devPtr : resource.res.pitch2D.devPtr;
    Allocation& memory = texture_memory(runtime, first, !takes_offset);
    __gridlens_texels texels{};
    if (is_linear) {
        const auto& [pointer, format, bytes] = resource.res.linear;
        const bool is_whole = is_reference && bytes == UINT_MAX;
        const std::size_t width =
            (is_whole ? memory.address + memory.size - address_of(first) : bytes) / texels_of(format, {1}).__pitch;
        require(width != 0 && width <= longest_linear_texture,
                tr_later("The size, in bytes, must hold from 1 to 268,435,456 elements."));
        texels = texels_of(format, {width});
    } else {
        const auto& [pointer, format, width, height, pitch] = resource.res.pitch2D;
        require(width != 0 && width <= 131072 && height != 0 && height <= 65000,
                tr_later("A side is 0, or longer than a texture's may be. The sides are in elements, not bytes."));
        texels = texels_of(format, {width, height});
        require(pitch >= texels.__pitch && pitch % texture_pitch_alignment == 0,
                tr_later("The pitch must be a multiple of 32 bytes, and at least a row's bytes. Use the one that "
                         "cudaMallocPitch gives."));
        texels.__pitch = pitch;
    }
    texels.__first = static_cast<char*>(first);
    memory.texel = texel_type(texels);
    return texels;
}

void require_readable(const textureReference& texture) {
    const __gridlens_texels& texels = texture.__texels;
    const bool is_float = texels.__kind == cudaChannelFormatKindFloat;
    const bool is_small_integer = !is_float && texels.__channel_bytes < 4;
    const bool normalizes = texture.__read_mode == cudaReadModeNormalizedFloat;
    require(
        texture.filterMode == cudaFilterModePoint || is_float || (normalizes && is_small_integer),
        tr_later(
            "Integers cannot be filtered. Use cudaFilterModePoint, or for 8 or 16 bits cudaReadModeNormalizedFloat."),
        cudaErrorInvalidFilterSetting);
    require(!normalizes || is_small_integer,
            tr_later("Only integers of 8 or 16 bits can be read as normalized floats."), cudaErrorInvalidNormSetting);
}

} // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* object, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* sampling, const cudaResourceViewDesc* view) {
    return device_call(__func__, [&](Runtime& runtime) {
        require(resource != nullptr && sampling != nullptr, tr_later("A description is a null pointer."));
        require(view == nullptr && sampling->sRGB == 0 && sampling->seamlessCubemap == 0,
                tr_later("gridlens does not support resource views, sRGB or seamless cubemaps. If you meant none, "
                         "start the description as zeros."),
                cudaErrorNotSupported);
        textureReference texture{.normalized = sampling->normalizedCoords,
                                 .filterMode = sampling->filterMode,
                                 .__read_mode = sampling->readMode,
                                 .__texels = texels_of_resource(runtime, *resource, false, false)};
        if (resource->resType != cudaResourceTypeLinear) {
            std::ranges::copy(sampling->addressMode, texture.addressMode);
            std::ranges::copy(sampling->borderColor, texture.__border);
        }
        require_readable(texture);
        answer(object) = add_texture_object(runtime, texture);
    });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object) {
    return destroy_texture_object(__func__, object);
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* object, const cudaResourceDesc* resource) {
    return device_call(__func__, [&](Runtime& runtime) {
        require(resource != nullptr && resource->resType == cudaResourceTypeArray,
                tr_later("A surface's resource must be an array, from cudaMallocArray."));
        answer(object) = add_texture_object(runtime, {.__texels = array_of(resource->res.array.array).texels});
    });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object) {
    return destroy_texture_object(__func__, object);
}

cudaError_t __cudaBindTexture(const char* call, size_t* offset, const textureReference* reference,
                              const cudaResourceDesc* resource) {
    return device_call(call, [&](Runtime& runtime) {
        require(runtime.variable_at(reference) != nullptr,
                tr_later("The texture must be a texture<> declared outside any function."), cudaErrorInvalidTexture);
        auto& texture = const_cast<textureReference&>(*reference);
        texture.__texels = {};
        if (resource == nullptr) return;
        texture.__texels = texels_of_resource(runtime, *resource, true, offset != nullptr);
        if (offset != nullptr) *offset = 0;
        if (resource->resType != cudaResourceTypeLinear) require_readable(texture);
    });
}
