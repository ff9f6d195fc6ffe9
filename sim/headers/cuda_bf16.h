// __nv_bfloat16 and __nv_bfloat162: the top 16 bits of a float, on host and device.
#pragma once

#include "cuda_fp16.h"

#define __GRIDLENS_TYPE __nv_bfloat16
#define __GRIDLENS_WORD bfloat16
#define __GRIDLENS_FRACTION 7
#include "gridlens/small_float_type.h"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
