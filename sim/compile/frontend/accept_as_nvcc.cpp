#include "sim/compile/frontend/accept_as_nvcc.h"

#include "sim/compile/frontend/code_scanner.h"

#include <fmt/core.h>

#include <algorithm>

namespace gridlens::ir {

std::size_t offset_of(Location where, std::string_view text) {
    std::size_t start = 0;
    for (std::uint32_t line = 1; line < where.line && start < text.size(); ++line)
        start = std::min(text.find('\n', start), text.size()) + 1;
    return std::min(start + where.column - 1, text.size());
}

Location location_of(std::size_t offset, std::string_view text, std::uint32_t file) {
    const std::string_view before = text.substr(0, offset);
    return {file, static_cast<std::uint32_t>(1 + std::count(before.begin(), before.end(), '\n')),
            static_cast<std::uint32_t>(offset - before.rfind('\n'))};
}

namespace {

/// The name in a declaration that ends like `counts[n][sizes[1]]`.
std::string_view array_name(std::string_view code) {
    for (int depth = 0; (code = trimmed(code)).ends_with(']') || (depth > 0 && !code.empty()); code.remove_suffix(1))
        depth += (code.back() == ']') - (code.back() == '[');
    return code.substr(code.rend() - std::find_if_not(code.rbegin(), code.rend(), is_name_character));
}

/// `int counts[n] = {0}` becomes the array and a second variable, whose initialiser clears it.
void amend_zeroed_array(std::string_view code, Location where, std::set<Amendment>& amendments) {
    const std::size_t at = offset_of(where, code), equals = code.find_first_of("={;", at);
    if (equals == none) return;
    const std::size_t closing = code.find_first_not_of("={ 0.f", equals);
    if (closing == none || code[closing] != '}') return;
    const std::size_t end = code.find_first_not_of("} ", closing);
    const std::string_view list = code.substr(equals, end - equals);
    if (std::count(list.begin(), list.end(), '{') != std::count(list.begin(), list.end(), '}')) return;
    if (end == none || (code[end] != ';' && code[end] != ',')) return;
    amendments.insert({location_of(equals, code, where.file), static_cast<std::uint32_t>(end - equals),
                       fmt::format(", *__zeroed_{0} = (__builtin_memset({0}, 0, sizeof {0}), nullptr)",
                                   array_name(code.substr(0, equals)))});
}

/// Clang takes `__shared__ alignas(16) float tile[64]` only with an attribute in place of the keyword.
void amend_shared_alignment(std::string_view code, Location where, std::set<Amendment>& amendments) {
    constexpr std::string_view keyword = "alignas";
    const std::size_t at = offset_of(where, code);
    if (leading_name(code.substr(at)) != keyword || !trimmed(code.substr(0, at)).ends_with("__shared__")) return;
    int depth = 0;
    for (std::size_t end = at; end < code.size(); ++end) {
        depth += (code[end] == '(') - (code[end] == ')');
        if (code[end] != ')' || depth != 0) continue;
        amendments.insert({where, keyword.size(), "__attribute__((aligned"});
        amendments.insert({location_of(end + 1, code, where.file), 0, "))"});
        return;
    }
}

/// See sim/headers/gridlens/texture_references.h.
void amend_texture_reference(std::string_view code, Location where, std::set<Amendment>& amendments) {
    amendments.insert({{where.file, 1, 1}, 0, "#include <gridlens/texture_references.h>"});
    const std::string_view before = code.substr(0, offset_of(where, code));
    const bool is_parameter = std::ranges::count(before, '(') > std::ranges::count(before, ')');
    if (!is_parameter && !trimmed(before).ends_with("typedef")) amendments.insert({where, 0, " __managed__"});
}

/// nvcc runs no constructor for a __shared__ object, and Clang can be told so only of an array. So `T name;` becomes
/// an array of one, and a reference.
void amend_shared_object(std::string_view code, Location where, std::set<Amendment>& amendments) {
    const std::size_t at = offset_of(where, code), start = code.rfind("__shared__", at);
    const std::string_view name = leading_name(code.substr(at));
    if (start == none || code.find(';', start) < at || trimmed(code.substr(0, at)).ends_with(',') ||
        !trimmed(code.substr(at + name.size())).starts_with(';'))
        return;
    amendments.insert({location_of(start, code, where.file), 0, "static __attribute__((loader_uninitialized))"});
    amendments.insert({where, 0, fmt::format("{}_object[1]; auto&", name)});
    amendments.insert({location_of(at + name.size(), code, where.file), 0, fmt::format(" = {}_object[0]", name)});
}

void escape_registers(std::string& text, std::size_t at) {
    const auto is_letter = [&](std::size_t index) {
        return index < text.size() && text[index] >= 'a' && text[index] <= 'z';
    };
    for (; at < text.size() && text[at] != '\n'; ++at) {
        if (text[at] != '%') continue;
        if (is_letter(at + 1) && is_letter(at + 2)) text.insert(at, "%");
        ++at;
    }
}

/// The part of `code` to blank for an error at offset `at`; empty if none would help.
std::string_view part_to_blank(std::string_view message, std::string_view code, std::size_t at) {
    // nvcc ignores the pragma before anything but a loop.
    if (message.starts_with("expected a for, while, or do-while loop to follow '#pragma")) {
        const std::size_t start = code.rfind('#', at);
        return start == none ? "" : code.substr(start, code.find('\n', start) - start);
    }
    // nvcc takes one with a size as an ordinary definition.
    if (message.starts_with("__shared__ variable") && message.ends_with("cannot be 'extern'")) {
        const std::size_t start = code.rfind("extern", at);
        return start == none || code.find(';', start) < at ? "" : code.substr(start, 6);
    }
    return {};
}

} // namespace

void amend_for_error(const Diagnostic& error, const std::vector<Location>& operands, const std::string& code,
                     std::set<Amendment>& amendments) {
    if (error.message == "variable-sized object may not be initialized")
        amend_zeroed_array(code, error.where, amendments);
    const std::size_t at = offset_of(error.where, code), launch = code.rfind("<<", at);
    // nvcc runs no constructor for the elements of a __shared__ array. A written initialiser stays an error.
    if (error.message == "initialization is not supported for __shared__ variables") {
        const std::size_t start = code.rfind("__shared__", at), end = code.find(';', at);
        const std::string_view declaration = start == none ? "" : std::string_view(code).substr(start, end - start);
        if (trimmed(declaration).ends_with(']') && declaration.find_first_of("={;") == none)
            amendments.insert(
                {location_of(start, code, error.where.file), 0, "static __attribute__((loader_uninitialized))"});
    }
    if (error.message == "initialization is not supported for __shared__ variables")
        amend_shared_object(code, error.where, amendments);
    // nvcc passes on a % that names no operand.
    if (error.message.starts_with("invalid % escape in inline assembly"))
        amendments.insert({.where = {error.where.file, error.where.line, 1}, .escapes_registers = true});
    // nvcc takes a list in braces as a launch's size.
    if (error.message == "expected expression" && code[at] == '{' && launch != none && code.find(';', launch) > at)
        amendments.insert({error.where, 0, "dim3"});
    // nvcc lets a void* count in bytes, though not with ++ or --.
    if (error.message == "arithmetic on a pointer to void" || error.message == "arithmetic on pointers to void") {
        const std::string sign = code.substr(at, 2);
        for (const Location& operand : operands)
            if (sign != "++" && sign != "--")
                amendments.insert({operand, 0, sign == "+=" || sign == "-=" ? "(char*&)" : "(char*)"});
    }
    if (error.message.starts_with("no template named 'texture'"))
        amend_texture_reference(code, error.where, amendments);
    amend_shared_alignment(code, error.where, amendments);
    const std::string_view part = part_to_blank(error.message, code, at);
    if (!part.empty())
        amendments.insert(
            {location_of(part.data() - code.data(), code, error.where.file), static_cast<std::uint32_t>(part.size())});
}

std::string amended(std::string text, std::uint32_t file, const std::set<Amendment>& amendments) {
    for (auto one = amendments.rbegin(); one != amendments.rend(); ++one) {
        if (one->where.file != file) continue;
        const std::size_t at = offset_of(one->where, text);
        if (one->escapes_registers) escape_registers(text, at);
        text.replace(at, one->blanked, one->blanked, ' ');
        if (!one->inserted.empty())
            text.insert(at, one->inserted + "\n#line " + std::to_string(one->where.line) + "\n" +
                                std::string(one->where.column - 1, ' '));
    }
    return text;
}

} // namespace gridlens::ir
