#include "app/report/escape.h"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace gridlens::command {
namespace {

constexpr char32_t invalid = 0xffffffff;

struct Character {
    char32_t code = invalid;
    std::string_view bytes;
};

Character first_character(std::string_view text) {
    const Character bad{invalid, text.substr(0, 1)};
    const auto lead = static_cast<unsigned char>(text.front());
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length == 0) return {lead, bad.bytes};
    if (length == 1 || length > 4 || length > text.size()) return bad;

    char32_t code = lead & (0x7fU >> length);
    for (const char byte : text.substr(1, length - 1)) {
        if ((byte & 0xc0) != 0x80) return bad;
        code = code << 6 | (byte & 0x3f);
    }
    constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < least[length] || code > 0x10ffff || is_surrogate ? bad : Character{code, text.substr(0, length)};
}

template <typename Spell>
std::string respell(std::string_view text, Spell spell) {
    std::string result;
    while (!text.empty()) {
        const Character character = first_character(text);
        result += spell(character);
        text.remove_prefix(character.bytes.size());
    }
    return result;
}

bool is_control(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/// Chinese, Japanese, Korean and full-width forms take two columns.
bool is_wide(char32_t code) {
    return (code >= 0x2e80 && code <= 0xd7a3) || (code >= 0xff01 && code <= 0xff60) || code >= 0x1f300;
}

std::string unicode_escape(char32_t code) {
    return fmt::format("\\u{:04x}", static_cast<unsigned>(code));
}

} // namespace

std::string printable(std::string_view text) {
    return respell(text, [](Character character) -> std::string {
        if (character.code == '\t') return "    ";
        if (character.code != invalid && !is_control(character.code)) return std::string(character.bytes);
        if (character.bytes.size() > 1) return unicode_escape(character.code);
        return fmt::format("\\x{:02x}", static_cast<unsigned char>(character.bytes.front()));
    });
}

std::string json_string(std::string_view text) {
    const auto spell = [](Character character) -> std::string {
        if (character.code == invalid) return "\\ufffd";
        if (character.code == '\n') return "\\n";
        if (is_control(character.code)) return unicode_escape(character.code);
        return (character.code == '"' || character.code == '\\' ? "\\" : "") + std::string(character.bytes);
    };
    return '"' + respell(text, spell) + '"';
}

std::string blanks_under(std::string_view text) {
    return respell(printable(text), [](Character character) { return is_wide(character.code) ? "  " : " "; });
}

} // namespace gridlens::command
