// Small edits that make Clang take code as nvcc does. A first attempt at compiling shows where they are needed.
#pragma once

#include "sim/trace/program.h"

#include <set>

namespace gridlens::ir {

/// Changes the text that Clang reads. What follows keeps its line and column.
struct Amendment {
    Location where;
    std::uint32_t blanked = 0; ///< Bytes to turn into spaces.
    std::string inserted;
    bool escapes_registers = false; ///< Doubles the % of `%laneid` and the like on this line, which does move columns.
    auto operator<=>(const Amendment&) const = default;
};

std::size_t offset_of(Location where, std::string_view text);
Location location_of(std::size_t offset, std::string_view text, std::uint32_t file);

/// Adds the amendment, if there is one, that removes this error of Clang's. `code` is `code_only` of the error's file.
void amend_for_error(const Diagnostic& error, const std::vector<Location>& operands, const std::string& code,
                     std::set<Amendment>& amendments);

std::string amended(std::string text, std::uint32_t file, const std::set<Amendment>& amendments);

} // namespace gridlens::ir
