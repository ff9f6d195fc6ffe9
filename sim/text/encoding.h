// Works out which encoding some bytes are in, and converts between encodings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gridlens {

/// Empty if the bytes are not valid in `from`, or `to` lacks one of their characters. Names are iconv's.
std::optional<std::string> convert_encoding(std::string_view bytes, const std::string& from, const std::string& to);

/// For bytes with no byte order mark. They are always valid in the encoding returned.
std::string guess_encoding(std::string_view bytes);

} // namespace gridlens
