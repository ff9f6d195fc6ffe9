#include "sim/text/utf8.h"

#include <utf8proc.h>

#include <iterator>

namespace gridlens {

Character first_character(std::string_view text) {
    utf8proc_int32_t code = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
    if (length <= 0) return {.bytes = text.substr(0, 1)};
    return {static_cast<char32_t>(code), text.substr(0, length), true};
}

std::string to_utf8(char32_t code) {
    utf8proc_uint8_t bytes[4];
    return {bytes, bytes + utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes)};
}

bool is_utf8(std::string_view bytes) {
    while (!bytes.empty()) {
        const Character character = first_character(bytes);
        if (!character.is_valid) return false;
        bytes.remove_prefix(character.bytes.size());
    }
    return true;
}

std::string mend_utf8(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const Character character = first_character(bytes);
        text += character.is_valid ? character.bytes : "\uFFFD";
        bytes.remove_prefix(character.bytes.size());
    }
    return text;
}

int columns_of(char32_t code) {
    return utf8proc_charwidth(static_cast<utf8proc_int32_t>(code));
}

bool is_letter_or_digit(char32_t code) {
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
    return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL;
}

bool may_break_between(char32_t before, char32_t after) {
    const auto opens = [](char32_t code) {
        const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(code));
        return category == UTF8PROC_CATEGORY_PS || category == UTF8PROC_CATEGORY_PI;
    };
    return (columns_of(before) == 2 || columns_of(after) == 2) && !opens(before) &&
           (is_letter_or_digit(after) || opens(after));
}

} // namespace gridlens
