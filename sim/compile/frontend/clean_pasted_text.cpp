#include "sim/compile/frontend/clean_pasted_text.h"

#include "sim/compile/frontend/code_scanner.h"

#include <algorithm>

namespace gridlens::ir {
namespace {

constexpr std::string_view no_break_space = "\u00A0";
constexpr std::string_view odd_spaces[] = {no_break_space, "\u2002", "\u2003", "\u2007", "\u2009", "\u200A", "\u200B",
                                           "\u200E",       "\u202F", "\u2060", "\u3000", "\uFEFF", "\x1A"};

/// A page that changed the spaces in the code changed those in its strings too. The bytes saved move past the quote.
void repair_spaces_in_literals(std::string& text, std::string& code) {
    for (std::size_t at = 0; (at = text.find(no_break_space, at)) != none; ++at) {
        if (code[at] != inside_literal) continue;
        const std::size_t quote = code.find_first_not_of(inside_literal, at);
        if (quote == none || code[quote] == '\n' || is_name_character(code[quote + 1])) continue;
        text[at] = text[at + 1] = code[at + 1] = ' ';
        for (std::string* both : {&text, &code}) std::rotate(&(*both)[at + 1], &(*both)[at + 2], &(*both)[quote + 1]);
    }
}

void repair_spaces(std::string& text, std::string& code) {
    if (code.find(no_break_space) != none) repair_spaces_in_literals(text, code);
    for (const std::string_view space : odd_spaces)
        for (std::size_t at = 0; (at = code.find(space, at)) != none;)
            for (std::string* both : {&text, &code}) both->replace(at, space.size(), space.size(), ' ');
}

/// If three of the bracket at `first` follow each other with only spaces between, moves them together.
bool join_three(std::string& text, std::string& code, std::size_t first) {
    const char bracket = code[first];
    std::size_t last = first;
    for (int more = 0; more < 2; ++more) {
        last = code.find_first_not_of(" \t", last + 1);
        if (last == none || code[last] != bracket) return false;
    }
    std::string joined(3, bracket);
    joined.resize(last + 1 - first, ' ');
    for (std::string* both : {&text, &code}) both->replace(first, joined.size(), joined);
    return true;
}

void repair_launch_brackets(std::string& text, std::string& code) {
    for (std::size_t at = 0; (at = code.find('<', at)) != none; ++at) {
        const std::string_view before = std::string_view(code).substr(0, at);
        if (trimmed(before).ends_with("operator")) {
            ++at;
        } else if (join_three(text, code, at)) {
            do at = code.find_first_of(">;", at + 1);
            while (at != none && code[at] == '>' && !join_three(text, code, at));
            if (at == none) return;
        }
    }
}

/// Visual Studio accepts `void main`, so course code has it.
void repair_void_main(std::string& text, std::string_view code) {
    for (std::size_t at = 0; (at = code.find("void", at)) != none; ++at) {
        const std::string_view rest = trimmed(code.substr(at + 4));
        const bool starts_line = at == 0 || code[at - 1] == '\n';
        if (starts_line && leading_name(code.substr(at)) == "void" && leading_name(rest) == "main")
            text.replace(at, 4, "int ");
    }
}

/// Textbooks write `__device__ __shared__` in kernels, where Clang allows only the second word.
void repair_device_shared(std::string& text, std::string_view code) {
    constexpr std::string_view word = "__device__";
    for (std::size_t at = 0; (at = code.find(word, at)) != none; ++at)
        if (trimmed(code.substr(at + word.size())).starts_with("__shared__") ||
            trimmed(code.substr(0, at)).ends_with("__shared__"))
            text.replace(at, word.size(), word.size(), ' ');
}

/// Every line number that gridlens shows must be the file's own.
void drop_line_directives(std::string& text, std::string_view code) {
    for (std::string_view rest = code; !rest.empty();) {
        const std::string_view line = take_line(rest), name = parse_directive(line).name;
        if (name == "line" || (!name.empty() && name.find_first_not_of("0123456789") == none))
            for (std::size_t at = 0; at < line.size(); ++at)
                if (line[at] != ' ' && line[at] != '\n') text[line.data() - code.data() + at] = ' ';
    }
}

} // namespace

std::string repair_source(std::string_view original) {
    std::string text(original), code = code_only(text);
    repair_spaces(text, code);
    repair_launch_brackets(text, code);
    repair_void_main(text, code);
    repair_device_shared(text, code);
    drop_line_directives(text, code);
    return text;
}

std::string change_macros(std::string_view text, const std::vector<NamedValue>& changes) {
    if (changes.empty()) return std::string(text);
    const std::string code = code_only(text);
    std::string result;
    std::size_t copied = 0;
    for (std::string_view rest = code; !rest.empty();) {
        const Directive directive = parse_directive(take_line(rest));
        const std::string_view name = leading_name(directive.argument), value = directive.argument.substr(name.size());
        const auto change = std::find_if(changes.begin(), changes.end(), [&](auto& one) { return one.name == name; });
        if (directive.name != "define" || change == changes.end() || value.starts_with('(')) continue;

        const std::size_t start = value.data() - code.data();
        result.append(text.substr(copied, start - copied)).append(" ").append(joined_lines(change->value));
        result.append(std::count(value.begin(), value.end(), '\n'), '\n');
        copied = start + value.size();
    }
    return result.append(text.substr(copied));
}

} // namespace gridlens::ir
