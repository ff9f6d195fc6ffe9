// Every header of CCCL includes this one first, so its settings are made here.
#pragma once

#ifdef __CUDA__
#include <cuda.h> // CCCL reads the toolkit's version from it.
#endif

// The library's own NVTX ranges would bury the program's.
#ifndef CCCL_DISABLE_NVTX
#define CCCL_DISABLE_NVTX
#endif
// No versioned namespaces, which would be in every message. All of a program's files are compiled alike.
#define THRUST_DISABLE_ABI_NAMESPACE
#define THRUST_IGNORE_ABI_NAMESPACE_ERROR
#define CUB_DISABLE_NAMESPACE_MAGIC
#define CUB_IGNORE_NAMESPACE_MAGIC_ERROR
// Otherwise each algorithm is compiled twice, the second time for over 2^31 elements. Thrust now throws for those.
#if !defined(THRUST_FORCE_32_BIT_OFFSET_TYPE) && !defined(THRUST_FORCE_64_BIT_OFFSET_TYPE)
#define THRUST_FORCE_32_BIT_OFFSET_TYPE
#endif
// Otherwise every atomic first asks whether it is on a local variable.
#define _LIBCUDACXX_ATOMIC_UNSAFE_AUTOMATIC_STORAGE

// Programs see __NVCC__, but CCCL must know that the compiler is Clang.
#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
