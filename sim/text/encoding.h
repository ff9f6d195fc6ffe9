// Names, detects and converts encodings, through iconv and uchardet. Every name returned is iconv's.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace gridlens {

struct CommonEncoding {
    const char* name;
    const char* script;       ///< Pass it through tr().
    std::string_view aliases; ///< In lower case, without punctuation, each between spaces.
};

/// Those that a menu offers.
std::span<const CommonEncoding> common_encodings();

/// For a name as people type it: "cp1251", "Shift-JIS", "latin 1". Empty if iconv has no such encoding.
std::optional<std::string> encoding_named(std::string_view typed);

/// The detector's answer, if it has one. A word or two gives it little to go on, so the user must be told.
std::optional<std::string> detect_encoding(std::string_view bytes);

struct ConvertedText {
    std::string text;
    bool is_whole = true; ///< If not, U+FFFD stands for bytes that are not valid in the encoding.
};

/// An encoding that iconv lacks reads as UTF-8.
ConvertedText convert_to_utf8(std::string_view bytes, const std::string& encoding);

/// Empty if the encoding lacks one of the characters.
std::optional<std::string> convert_from_utf8(std::string_view text, const std::string& encoding);

} // namespace gridlens
