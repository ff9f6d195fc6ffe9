// With __NVCC__ defined, this header would ask about lambdas through built-ins that only nvcc has.
#pragma once

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__functional/invoke.h>
#pragma pop_macro("__NVCC__")
