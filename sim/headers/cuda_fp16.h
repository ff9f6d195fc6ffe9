// __half and __half2: IEEE 754's 16-bit floating point, on host and device.
#pragma once

#define __GRIDLENS_TYPE __half
#define __GRIDLENS_WORD half
#define __GRIDLENS_FRACTION 10
#include "gridlens/small_float_type.h"

typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
