#include "sim/describe/call_text.h"

#include "sim/describe/expression.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridlens {
namespace {

constexpr std::size_t longest_statement = 600;
constexpr std::size_t longest_name = 40;
constexpr std::size_t none = std::string_view::npos;

/// Splits at the outermost commas, up to `closer`. Empty if that never comes.
std::vector<std::string> split_arguments(std::string_view text, std::string_view closer) {
    std::vector<std::string> arguments;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const bool closes = depth == 0 && text.substr(at).starts_with(closer);
        if (closes || (depth == 0 && text[at] == ',')) {
            arguments.push_back(on_one_line(text.substr(start, at - start)));
            if (closes) return arguments;
            start = at + 1;
        }
        if (text[at] == '(' || text[at] == '[' || text[at] == '{') ++depth;
        if (text[at] == ')' || text[at] == ']' || text[at] == '}') --depth;
    }
    return {};
}

std::size_t closing_bracket(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '(') ++depth;
        if (text[at] == ')' && --depth == 0) return at;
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
    return text.substr(0, std::min(text.find(';'), longest_statement));
}

CallText CallText::of_call(const Program& program, Location where, std::string_view function) {
    const std::string_view statement = statement_at(program, where);
    const std::size_t bracket = statement.find('(', statement.find(function));
    CallText call;
    if (bracket != none) call.arguments_ = split_arguments(statement.substr(bracket + 1), ")");
    return call;
}

CallText CallText::of_launch(const Program& program, Location where) {
    const std::string_view statement = statement_at(program, where);
    const std::size_t opener = statement.find("<<<");
    CallText call;
    if (opener != none) call.arguments_ = split_arguments(statement.substr(opener + 3), ">>>");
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
