// Included before every CUDA file. It brings in what nvcc brings in unasked, and all that device code may call.
#pragma once

// These come before <cmath>, whose constexpr functions could not be overloaded for the device afterwards.
#include <__clang_cuda_math_forward_declares.h>

#include "../host_defines.h"

// Clang's <new> builds the device's operator new on these.
extern "C" __device__ void* malloc(__SIZE_TYPE__) noexcept;
extern "C" __device__ void free(void*) noexcept;

// From libstdc++ 14 on, constexpr functions such as std::array's operator[] check their arguments and may call these.
namespace std {
__GRIDLENS_DEVICE void __glibcxx_assert_fail() {}
__GRIDLENS_DEVICE void __glibcxx_assert_fail(const char*, int, const char*, const char*) {}
} // namespace std

#include <assert.h>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>
#include <utility>

#include "../cuda_runtime.h"
#include "atomics.h"
#include "c_library.h"
#include "intrinsics.h"
#include "maths.h"
#include "rounding.h"
#include "sampling.h"
#include "simd.h"
#include "threads.h"
#include "warp.h"

#include <__clang_cuda_complex_builtins.h>
