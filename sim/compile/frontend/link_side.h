// Compiles all the files of one side, and links them into the module that the rest of gridlens expects.
#pragma once

#include "sim/compile/frontend/compile_unit.h"

namespace gridlens::ir {

struct LinkedSide {
    std::string bitcode; ///< Empty if there was an error.
    Observations observations;
    std::vector<std::string> managed_symbols;
    std::vector<std::string> constant_shadows; ///< The host's, for const device variables.
    bool has_main = false;
};

LinkedSide link_side(const std::vector<Unit>& units, Side side, const Toolchain& toolchain, SourceStore& store);

/// As with nvcc, host code may read a device variable that is const. Clang gives its shadow no value; this does.
void fill_constant_shadows(LinkedSide& host, const LinkedSide& device);

} // namespace gridlens::ir
