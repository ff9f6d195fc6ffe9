// CUDA arrays. Ours are plain device memory, row after row with no padding.
#pragma once

#include "sim/headers/gridlens/texture_api.h"
#include "sim/runtime/runtime.h"

struct cudaArray {
    gridlens::Allocation* memory = nullptr;
    cudaChannelFormatDesc format{};
    cudaExtent extent{}; ///< As the program gave it, with 0 for a side that it lacks.
    unsigned flags = 0;
    __gridlens_texels texels{};
};

namespace gridlens::runtime {

/// Fails for a handle that is no live array.
const cudaArray& array_of(cudaArray_const_t handle);

/// Without the place. Fails for a format that no texture has. A side of 0 counts as 1.
__gridlens_texels texels_of(const cudaChannelFormatDesc& format, cudaExtent extent);
/// The type under which the picture shows them.
ValueType texel_type(const __gridlens_texels& texels);

/// The same copy with each array as pitched memory, and all widths in bytes.
cudaMemcpy3DParms without_arrays(cudaMemcpy3DParms copy);

} // namespace gridlens::runtime
