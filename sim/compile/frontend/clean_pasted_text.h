// Edits the text that Clang reads, never the user's file. Every token that stays keeps its line and column.
#pragma once

#include "sim/trace/request.h"

namespace gridlens::ir {

/// Undoes what editors and web pages do to code: `<< <` for `<<<`, and spaces that are not ASCII's.
/// Also respells the few things that other compilers accept and that need no parsing to find.
std::string repair_source(std::string_view text);

/// Gives the object-like #defines named in `changes` their what-if values.
std::string change_macros(std::string_view text, const std::vector<NamedValue>& changes);

} // namespace gridlens::ir
