// Syntax colours for CUDA C++, Python and Mojo, by looking at tokens alone.
#pragma once

#include "sim/text/file_kind.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace gridlens::view {

enum class Token : std::uint8_t { Plain, Keyword, BuiltIn, Literal, Comment };

/// One for each byte.
std::vector<Token> classify(std::string_view source, FileKind kind = FileKind::Cuda);

} // namespace gridlens::view
