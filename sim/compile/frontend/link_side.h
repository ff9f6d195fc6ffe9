// Compiles all the files of one side, and links them into the module that the rest of gridlens expects.
#pragma once

#include "sim/compile/frontend/compile_unit.h"

namespace gridlens {

struct LinkedSide {
    std::string bitcode; ///< Empty if there was an error.
    Observations observations;
    std::vector<std::string> managed_symbols;
    bool has_main = false;
};

LinkedSide link_side(const std::vector<Unit>& units, Side side, const Toolchain& toolchain, SourceStore& store);

} // namespace gridlens
