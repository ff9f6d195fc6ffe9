#include "sim/runtime/source_evidence.h"

#include "sim/describe/expression.h"
#include "sim/text/tokens.h"

#include <set>
#include <span>

namespace gridlens::runtime {
namespace {

/// The text up to the end of the statement, declarator or enclosing bracket.
std::string expression_at(std::span<const SourceToken> tokens, bool ends_at_comma) {
    std::size_t count = 0;
    for (int depth = 0; count < tokens.size(); ++count) {
        const std::string_view token = tokens[count].text;
        if (token == "(" || token == "[" || token == "{") ++depth;
        if (token == ")" || token == "]" || token == "}") --depth;
        if (depth < 0 || token == ";" || (depth == 0 && token == "," && ends_at_comma)) break;
    }
    if (count == 0) return "";
    return on_one_line({tokens.front().text.begin(), tokens[count - 1].text.end()});
}

} // namespace

std::vector<std::string> values_given_to(const Program& program, std::string_view name) {
    std::vector<std::string> values;
    for (const Macro& macro : program.macros) {
        if (macro.name == name) values.push_back(macro.value);
    }
    for (const SourceFile& file : program.files) {
        if (file.text.find(name) == std::string::npos) continue;
        const std::vector<SourceToken> tokens = cpp_code_tokens(file.text);
        for (std::size_t at = 1; at + 2 < tokens.size(); ++at) {
            if (tokens[at].text != name) continue;
            const std::string_view next = tokens[at + 1].text;
            const bool is_constructed = (next == "(" || next == "{") && tokens[at - 1].text == "dim3";
            if (next == "=" || is_constructed)
                values.push_back(expression_at(std::span(tokens).subspan(at + 2), !is_constructed));
        }
    }
    return values;
}

bool is_computed_with(const Program& program, std::string_view expression, std::string_view token) {
    constexpr std::size_t most_names = 16;
    std::set<std::string, std::less<>> followed;
    for (std::vector<std::string> open{std::string(expression)}; !open.empty();) {
        const std::string text = std::move(open.back());
        open.pop_back();
        for (const SourceToken& part : cpp_code_tokens(text)) {
            if (part.text == token) return true;
            if (part.kind != TokenKind::Name || followed.size() == most_names || !followed.emplace(part.text).second)
                continue;
            for (std::string& value : values_given_to(program, part.text)) open.push_back(std::move(value));
        }
    }
    return false;
}

} // namespace gridlens::runtime
