#include "sim/compile/frontend/code_scanner.h"

#include "sim/text/tokens.h"

#include <algorithm>
#include <cctype>

namespace gridlens::ir {

std::string code_only(std::string_view text) {
    std::string code(text);
    const auto blank = [&](std::size_t begin, std::size_t end, char filler) {
        for (std::size_t at = begin; at < end; ++at)
            if (code[at] != '\n') code[at] = filler;
    };
    for (std::size_t at = 0; at < text.size();) {
        const SourceToken token = first_cpp_token(text.substr(at));
        const std::size_t end = at + token.text.size();
        if (token.kind == TokenKind::Comment) blank(at, end, ' ');
        if (token.kind == TokenKind::Quoted) blank(text.find(token.text.back(), at) + 1, end - 1, inside_literal);
        at = end;
    }
    return code;
}

std::string_view take_line(std::string_view& code) {
    const std::string_view line = code.substr(0, continued_line_length(code));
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
