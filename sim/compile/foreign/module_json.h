// A module that a running program hands over, as JSON:
//
//   ir           the modules, as text
//   files        the user's, as the IR names them
//   kernels      each a symbol and its parameters: name, arguments, type, and for an array pointer and inner_sides
//   variables    each a symbol, name, type and sides
//   comparisons  each a file, line, column and text, and the `mark` that the instruction has for its column
//   assignments  the same
//
// A type is a name, a size and fields, each with a name, an offset, a size and NumPy's letter for its kind.
#pragma once

#include "sim/compile/foreign/foreign_code.h"

namespace gridlens::ir {

struct HandedModule {
    std::vector<std::string> modules;
    ForeignDescription description;
};

/// `number_of` gives a file its place in the program. Throws std::runtime_error.
HandedModule read_handed_module(std::string_view json,
                                const std::function<std::uint32_t(const std::string&)>& number_of);

} // namespace gridlens::ir
