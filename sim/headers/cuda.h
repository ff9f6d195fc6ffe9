// Programs include this out of habit, or for the version. The driver API itself (cuInit, ...) is not supported.
#pragma once

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 13000
