// The front end for CUDA C++, which is Clang.
#pragma once

#include "sim/compile/translation.h"
#include "sim/device/architecture.h"

namespace gridlens::ir {

/// Device code sees `architecture`, times ten, as __CUDA_ARCH__.
Translation translate(const Sources& sources, Architecture architecture = {});

} // namespace gridlens::ir
