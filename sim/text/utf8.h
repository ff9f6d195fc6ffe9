// The characters of UTF-8 text, through utf8proc.
#pragma once

#include <string>
#include <string_view>

namespace gridlens {

inline constexpr char32_t replacement_character = 0xFFFD;

struct Character {
    char32_t code = replacement_character;
    std::string_view bytes;
    bool is_valid = false; ///< If not, `bytes` is one byte that starts no character.
};

/// `text` must not be empty.
Character first_character(std::string_view text);
std::string to_utf8(char32_t code);

bool is_utf8(std::string_view bytes);
/// Puts U+FFFD in place of each byte that is not part of a character.
std::string mend_utf8(std::string_view bytes);

/// On a terminal: 2 for Chinese and emoji, 0 for an accent that joins the letter before it.
int columns_of(char32_t code);
/// Of any script. Accents count as letters.
bool is_letter_or_digit(char32_t code);
/// Chinese has no spaces: a line may end beside any of its characters, unless that strands a punctuation mark.
bool may_break_between(char32_t before, char32_t after);

} // namespace gridlens
