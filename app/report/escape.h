// Keeps text from the user's files harmless on a terminal and valid in JSON.
#pragma once

#include <string>
#include <string_view>

namespace gridlens::command {

/// Control characters (line ends too), marks that reorder text and bytes that are not UTF-8 become visible escapes.
std::string printable(std::string_view text);

/// A JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// Blanks as wide on a terminal as `printable(text)`.
std::string blanks_under(std::string_view text);

} // namespace gridlens::command
