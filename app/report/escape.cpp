#include "app/report/escape.h"

#include "sim/text/utf8.h"

#include <fmt/core.h>

namespace gridlens::command {
namespace {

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

std::string unicode_escape(char32_t code) {
    return fmt::format("\\u{:04x}", static_cast<unsigned>(code));
}

} // namespace

std::string printable(std::string_view text) {
    return respell(text, [](Character character) -> std::string {
        if (character.code == '\t') return "    ";
        if (character.is_valid && !is_control(character.code)) return std::string(character.bytes);
        if (character.bytes.size() > 1) return unicode_escape(character.code);
        return fmt::format("\\x{:02x}", static_cast<unsigned char>(character.bytes.front()));
    });
}

std::string json_string(std::string_view text) {
    const auto spell = [](Character character) -> std::string {
        if (!character.is_valid) return "\\ufffd";
        if (character.code == '\n') return "\\n";
        if (is_control(character.code)) return unicode_escape(character.code);
        return (character.code == '"' || character.code == '\\' ? "\\" : "") + std::string(character.bytes);
    };
    return '"' + respell(text, spell) + '"';
}

std::string blanks_under(std::string_view text) {
    return respell(printable(text), [](Character character) { return std::string(columns_of(character.code), ' '); });
}

} // namespace gridlens::command
