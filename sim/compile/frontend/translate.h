// The front end for CUDA C++, which is Clang.
#pragma once

#include "sim/compile/translation.h"

namespace gridlens::ir {

Translation translate(const Sources& sources);

} // namespace gridlens::ir
