// Works out which encoding some bytes are in, and converts between encodings.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gridlens {

/// Empty if the bytes are not valid in `from`, or `to` lacks one of their characters. Names are iconv's.
std::optional<std::string> convert_encoding(std::string_view bytes, const std::string& from, const std::string& to);

/// Puts U+FFFD in place of each byte that is not part of a UTF-8 character.
std::string mend_utf8(std::string_view bytes);

/// For bytes with no byte order mark. They are valid in the encoding returned, except that UTF-8 may need mending.
std::string guess_encoding(std::string_view bytes);

} // namespace gridlens
