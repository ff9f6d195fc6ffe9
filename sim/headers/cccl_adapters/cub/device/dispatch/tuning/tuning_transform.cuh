// From compute capability 9.0 on, DeviceTransform would choose bulk copies, which <nv/target> here rules out. Its one
// switch for them is the compiler's name, which is changed for this header alone.
#pragma once

#include <cub/config.cuh>
#include <cub/detail/detect_cuda_runtime.cuh>
#include <cub/util_device.cuh>
#include <cuda/std/bit>
#include <thrust/type_traits/is_contiguous_iterator.h>
#include <thrust/type_traits/is_trivially_relocatable.h>

#pragma push_macro("_CCCL_CUDA_COMPILER_NVHPC")
#undef _CCCL_CUDA_COMPILER_NVHPC
#define _CCCL_CUDA_COMPILER_NVHPC() (25, 1)
#include_next <cub/device/dispatch/tuning/tuning_transform.cuh>
#pragma pop_macro("_CCCL_CUDA_COMPILER_NVHPC")
