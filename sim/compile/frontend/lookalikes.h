// Finds characters that look like C++'s punctuation and are not: curly quotes, full-width forms, dashes.
#pragma once

#include "sim/trace/program.h"

#include <optional>

namespace gridlens::ir {

/// An error for the first one in `code`, the line at `where` without its comments and literals.
std::optional<Diagnostic> find_lookalike(std::string_view code, Location where);

} // namespace gridlens::ir
