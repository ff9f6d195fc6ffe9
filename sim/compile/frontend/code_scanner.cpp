#include "sim/compile/frontend/code_scanner.h"

#include <algorithm>
#include <cctype>

namespace gridlens::ir {
namespace {

std::size_t line_length(std::string_view text) {
    std::size_t end = text.find('\n');
    while (end != none && end > 0 && text[end - 1] == '\\') end = text.find('\n', end + 1);
    return std::min(end, text.size());
}

std::size_t closing_quote(std::string_view text, std::size_t opening, bool is_raw) {
    if (is_raw) {
        const std::string_view start = text.substr(opening + 1, 17);
        const std::string ending = ")" + std::string(start.substr(0, start.find('('))) + "\"";
        const std::size_t found = text.find(ending, opening);
        return found == none ? none : found + ending.size() - 1;
    }
    for (std::size_t at = opening + 1; at < text.size() && text[at] != '\n'; at += text[at] == '\\' ? 2 : 1)
        if (text[at] == text[opening]) return at;
    return none;
}

/// A number may hold apostrophes, as in 1'000'000.
std::size_t word_length(std::string_view text) {
    std::size_t length = leading_name(text).size();
    while (std::isdigit(static_cast<unsigned char>(text[0])) && text.substr(length).starts_with('\''))
        length += 1 + leading_name(text.substr(length + 1)).size();
    return length;
}

} // namespace

std::string code_only(std::string_view text) {
    std::string code(text);
    const auto blank = [&](std::size_t begin, std::size_t end, char filler) {
        for (std::size_t at = begin; at < end; ++at)
            if (code[at] != '\n') code[at] = filler;
        return end;
    };
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view rest = text.substr(at);
        if (rest.starts_with("//")) {
            at = blank(at, at + line_length(rest), ' ');
        } else if (rest.starts_with("/*")) {
            at = blank(at, at + std::min(rest.find("*/", 2), rest.size() - 2) + 2, ' ');
        } else if (rest[0] == '"' || rest[0] == '\'') {
            const std::size_t end = closing_quote(text, at, rest[0] == '"' && at > 0 && text[at - 1] == 'R');
            at = end == none ? at + 1 : blank(at + 1, end, inside_literal) + 1;
        } else {
            at += std::max<std::size_t>(word_length(rest), 1);
        }
    }
    return code;
}

std::string_view take_line(std::string_view& code) {
    const std::string_view line = code.substr(0, line_length(code));
    code.remove_prefix(std::min(line.size() + 1, code.size()));
    return line;
}

Directive parse_directive(std::string_view line) {
    line = trimmed(line);
    if (!line.starts_with('#')) return {};
    line = trimmed(line.substr(1));
    const std::string_view name = leading_name(line);
    return {name, trimmed(line.substr(name.size()))};
}

bool is_name_character(char character) {
    return std::isalnum(static_cast<unsigned char>(character)) || character == '_';
}

std::string_view leading_name(std::string_view text) {
    return text.substr(0, std::find_if_not(text.begin(), text.end(), is_name_character) - text.begin());
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view space = " \t\n\f\v";
    text.remove_prefix(std::min(text.find_first_not_of(space), text.size()));
    return text.substr(0, text.find_last_not_of(space) + 1);
}

std::string joined_lines(std::string_view text) {
    std::string line;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool is_space = std::isspace(static_cast<unsigned char>(text[at])) || text.substr(at, 2) == "\\\n";
        if (!is_space)
            line += text[at];
        else if (!line.ends_with(' '))
            line += ' ';
    }
    return std::string(trimmed(line));
}

} // namespace gridlens::ir
