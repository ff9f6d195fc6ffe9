// Maps addresses of generated host code to the user's lines.
#pragma once

#include "sim/compile/translation.h"

namespace gridlens::ir {

class LineTable {
public:
    LineTable() = default;
    /// All functions of the object must share one section, in which `main` was loaded at `main_address`.
    LineTable(std::string_view object_file, const void* main_address, const Translation& translation);

    /// Line 0 for an address that is not in the user's code. Allocates nothing.
    Location find(const void* address) const;

private:
    std::map<std::uintptr_t, Location> rows_; ///< Each holds up to the next.
};

} // namespace gridlens::ir
