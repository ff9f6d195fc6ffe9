// Finds the CUDA Toolkit of the machine that gridlens runs on, which need not be the one that it was built on.
#pragma once

#include "sim/text/words.h"

#include <string>

namespace gridlens::gpu {

/// The path of the toolkit's maths library for device code; empty if there is none.
std::string find_libdevice();
/// The path of its assembler; empty if there is none.
std::string find_ptxas();

inline constexpr const char* no_libdevice_message = tr_later(
    "The kernels call maths functions, which on a GPU come from the CUDA Toolkit's libdevice.10.bc, and that was not "
    "found. Install the toolkit, or set CUDA_HOME to its folder.");

} // namespace gridlens::gpu
