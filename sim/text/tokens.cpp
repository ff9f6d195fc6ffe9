#include "sim/text/tokens.h"

#include "sim/text/utf8.h"

#include <algorithm>
#include <string>

namespace gridlens {
namespace {

constexpr std::size_t no_position = std::string_view::npos;

// Longest first.
constexpr std::string_view long_operators[] = {
    "<<<", ">>>", "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "++", "--",
    "&&",  "||",  "+=",  "-=",  "*=",  "/=", "%=", "&=", "|=", "^=", "->", "::", "##"};

bool is_digit_at(std::string_view text, std::size_t at) {
    return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

std::size_t end_of_name(std::string_view text, std::size_t at) {
    while (at < text.size()) {
        const Character character = first_character(text.substr(at));
        if (character.code != '_' && !is_letter_or_digit(character.code)) break;
        at += character.bytes.size();
    }
    return at;
}

/// As the preprocessor reads one: 1'000'000, .5f, 1e-3, 0x1p+4.
std::size_t number_length(std::string_view text) {
    for (std::size_t at = 0;; ++at) {
        at = end_of_name(text, at);
        if (at == text.size()) return at;
        const bool is_separator = text[at] == '\'' && end_of_name(text, at + 1) > at + 1;
        const bool is_sign =
            (text[at] == '+' || text[at] == '-') && std::string_view("eEpP").find(text[at - 1]) != no_position;
        if (text[at] != '.' && !is_separator && !is_sign) return at;
    }
}

/// 0 if the quote at the front is not closed on its line.
std::size_t quoted_length(std::string_view text) {
    for (std::size_t at = 1; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1) {
        if (text[at] == text[0]) return at + 1;
    }
    return 0;
}

/// 0 unless the name at the front opens a raw string that is closed.
std::size_t raw_string_length(std::string_view text, std::string_view name) {
    constexpr std::size_t longest_delimiter = 16;
    const bool is_prefix = name == "R" || name == "LR" || name == "uR" || name == "UR" || name == "u8R";
    if (!is_prefix || !text.substr(name.size()).starts_with('"')) return 0;
    const std::string_view start = text.substr(name.size() + 1, longest_delimiter + 1);
    if (start.find('(') == no_position) return 0;
    const std::string ending = ")" + std::string(start.substr(0, start.find('('))) + "\"";
    const std::size_t found = text.find(ending, name.size());
    return found == no_position ? 0 : found + ending.size();
}

} // namespace

SourceToken first_cpp_token(std::string_view text) {
    const auto token = [&](TokenKind kind, std::size_t length) { return SourceToken{kind, text.substr(0, length)}; };
    if (const std::size_t length = text.find_first_not_of(" \t\r\n\f\v")) return token(TokenKind::Space, length);
    if (text.starts_with("//")) return token(TokenKind::Comment, continued_line_length(text));
    if (text.starts_with("/*")) return token(TokenKind::Comment, std::min(text.find("*/", 2), text.size()) + 2);
    if (is_digit_at(text, text[0] == '.' ? 1 : 0)) return token(TokenKind::Number, number_length(text));
    if (const std::size_t length = end_of_name(text, 0)) {
        const std::size_t raw = raw_string_length(text, text.substr(0, length));
        return raw != 0 ? token(TokenKind::Quoted, raw) : token(TokenKind::Name, length);
    }
    if (text[0] == '"' || text[0] == '\'') {
        if (const std::size_t length = quoted_length(text)) return token(TokenKind::Quoted, length);
    }
    for (const std::string_view spelling : long_operators) {
        if (spelling[0] == text[0] && text.starts_with(spelling)) return token(TokenKind::Punctuation, spelling.size());
    }
    const Character character = first_character(text);
    return {character.code > ' ' && character.code <= '~' ? TokenKind::Punctuation : TokenKind::Other, character.bytes};
}

SourceToken first_python_token(std::string_view text) {
    if (text[0] == '#') return {TokenKind::Comment, text.substr(0, text.find('\n'))};
    if (text.starts_with(R"(""")") || text.starts_with("'''"))
        return {TokenKind::Quoted, text.substr(0, std::min(text.find(text.substr(0, 3), 3), text.size()) + 3)};
    if (text.starts_with("//") || text.starts_with("/*")) return {TokenKind::Punctuation, text.substr(0, 2)};
    return first_cpp_token(text);
}

std::vector<SourceToken> cpp_code_tokens(std::string_view text) {
    std::vector<SourceToken> tokens;
    while (!text.empty()) {
        const SourceToken token = first_cpp_token(text);
        if (token.kind != TokenKind::Space && token.kind != TokenKind::Comment && token.kind != TokenKind::Other) {
            tokens.push_back(token);
        }
        text.remove_prefix(token.text.size());
    }
    return tokens;
}

std::size_t continued_line_length(std::string_view text) {
    std::size_t end = text.find('\n');
    while (end != no_position && end > 0 && text[end - 1] == '\\') end = text.find('\n', end + 1);
    return std::min(end, text.size());
}

} // namespace gridlens
