#include "sim/describe/call_text.h"

#include "sim/describe/expression.h"
#include "sim/text/tokens.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridlens {
namespace {

constexpr std::size_t longest_statement = 600;
constexpr std::size_t longest_name = 40;
constexpr std::size_t none = std::string_view::npos;

/// How a token changes the depth of brackets.
int nesting_of(std::string_view token) {
    if (token == "(" || token == "[" || token == "{") return 1;
    return token == ")" || token == "]" || token == "}" ? -1 : 0;
}

/// Where a token first stands, other than in a comment or a literal.
std::size_t find_token(std::string_view text, std::string_view wanted) {
    for (std::size_t at = 0; at < text.size();) {
        const std::string_view token = first_cpp_token(text.substr(at)).text;
        if (token == wanted) return at;
        at += token.size();
    }
    return none;
}

/// Splits at the outermost commas from `opener` to `closer`, and drops comments. Empty if either never comes.
std::vector<std::string> split_arguments(std::string_view text, std::string_view opener, std::string_view closer) {
    const std::size_t start = find_token(text, opener);
    if (start == none) return {};
    text.remove_prefix(start + opener.size());
    std::vector<std::string> arguments;
    std::string argument;
    for (int depth = 0; !text.empty();) {
        const SourceToken token = first_cpp_token(text);
        text.remove_prefix(token.text.size());
        if (depth == 0 && (token.text == closer || token.text == ",")) {
            arguments.push_back(on_one_line(argument));
            if (token.text == closer) return arguments;
            argument.clear();
        } else {
            argument += token.kind == TokenKind::Comment ? " " : token.text;
            depth += nesting_of(token.text);
        }
    }
    return {};
}

/// Of the bracket at the front.
std::size_t closing_bracket(std::string_view text) {
    int depth = 0;
    for (const SourceToken& token : cpp_code_tokens(text)) {
        depth += nesting_of(token.text);
        if (depth == 0) return token.text.data() - text.data();
    }
    return none;
}

/// Takes off one cast, one & or one pair of brackets.
std::string_view unwrapped(std::string_view text) {
    if (text.starts_with(' ') || text.starts_with('&')) return text.substr(1);
    if (text.ends_with(' ')) return text.substr(0, text.size() - 1);
    if (text.starts_with("reinterpret_cast") || text.starts_with("static_cast")) {
        return text.substr(std::min(text.find('('), text.size()));
    }
    const std::size_t end = text.starts_with('(') ? closing_bracket(text) : none;
    if (end == none) return text;
    if (end + 1 == text.size()) return text.substr(1, end - 1);
    const bool is_cast = text[text.find_last_not_of(' ', end - 1)] == '*';
    return is_cast ? text.substr(end + 1) : text;
}

} // namespace

std::string_view statement_at(const Program& program, Location where) {
    if (where.line == 0 || where.file >= program.files.size()) return {};
    std::string_view text = program.files[where.file].text;
    for (std::uint32_t line = 1; line < where.line; ++line) {
        const std::size_t end = text.find('\n');
        if (end == none) return {};
        text.remove_prefix(end + 1);
    }
    if (where.column > 1) text.remove_prefix(std::min<std::size_t>(where.column - 1, text.size()));
    text = text.substr(0, longest_statement);
    return text.substr(0, find_token(text, ";"));
}

CallText CallText::of_call(const Program& program, Location where, std::string_view function) {
    const std::string_view statement = statement_at(program, where);
    const std::size_t name = statement.find(function);
    CallText call;
    if (name != none) call.arguments_ = split_arguments(statement.substr(name), "(", ")");
    return call;
}

CallText CallText::of_launch(const Program& program, Location where) {
    CallText call;
    call.arguments_ = split_arguments(statement_at(program, where), "<<<", ">>>");
    return call;
}

std::string CallText::variable(std::size_t index) const {
    if (index >= arguments_.size()) return "";
    std::string_view text = arguments_[index];
    while (unwrapped(text).size() < text.size()) text = unwrapped(text);
    return text.size() <= longest_name ? std::string(text) : "";
}

std::string times_size_of(const std::string& count, const std::string& type) {
    const bool needs_brackets = count.find_first_of("+-<>?|&") != std::string::npos;
    return fmt::format("{} * sizeof({})", needs_brackets ? "(" + count + ")" : count, type);
}

} // namespace gridlens
