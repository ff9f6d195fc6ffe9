#include "sim/bare/kernel_shape.h"

#include "sim/text/tokens.h"

#include <algorithm>
#include <charconv>

namespace gridlens::runtime {
namespace {

using Tokens = std::vector<std::string_view>;

Tokens tokens_of(std::string_view text) {
    Tokens tokens;
    for (const SourceToken& token : cpp_code_tokens(text)) {
        if (token.kind != TokenKind::Quoted) tokens.push_back(token.text);
    }
    return tokens;
}

std::size_t start_of_line(std::string_view text, std::uint32_t line) {
    std::size_t start = 0;
    for (; line > 1 && start < text.size(); --line) start = std::min(text.find('\n', start), text.size()) + 1;
    return std::min(start, text.size());
}

/// "256", "(1 << 20)" or "16 * 16", up to whatever follows.
std::optional<std::uint64_t> evaluate(const Tokens& tokens, std::size_t at) {
    const auto number_at = [&](std::size_t index) -> std::optional<std::uint64_t> {
        std::uint32_t number = 0;
        if (index >= tokens.size()) return std::nullopt;
        const auto result = std::from_chars(tokens[index].data(), tokens[index].data() + tokens[index].size(), number);
        return result.ec == std::errc() ? std::optional<std::uint64_t>(number) : std::nullopt;
    };
    if (at < tokens.size() && tokens[at] == "(") ++at;
    const auto first = number_at(at), second = number_at(at + 2);
    if (first && second && tokens[at + 1] == "*") return *first * *second;
    if (first && second && tokens[at + 1] == "<<" && *second < 32) return *first << *second;
    return first;
}

bool is_index(std::string_view word) {
    return word == "threadIdx" || word == "blockIdx";
}

} // namespace

KernelShape::KernelShape(const Program& program, const Kernel& kernel) : program_(program) {
    if (kernel.where.file >= program.files.size()) return;
    const std::string_view text = program.files[kernel.where.file].text;
    const std::size_t begin = start_of_line(text, kernel.where.line);
    const std::size_t end = std::max(begin, start_of_line(text, kernel.last_line + 1));
    Tokens own = tokens_of(text.substr(begin, end - begin));
    own.erase(own.begin(), std::find(own.begin(), own.end(), "{"));
    if (std::none_of(own.begin(), own.end(), is_index)) tokens_ = tokens_of(text.substr(0, begin));
    body_ = tokens_.size();
    tokens_.insert(tokens_.end(), own.begin(), own.end());
}

int KernelShape::dimensions() const {
    int dimensions = 1;
    for (std::size_t at = 0; at + 2 < tokens_.size(); ++at) {
        if (is_index(tokens_[at]) && tokens_[at + 2] == "y") dimensions = std::max(dimensions, 2);
        if (is_index(tokens_[at]) && tokens_[at + 2] == "z") dimensions = 3;
    }
    return dimensions;
}

bool KernelShape::uses(std::string_view word) const {
    return std::find(tokens_.begin(), tokens_.end(), word) != tokens_.end();
}

bool KernelShape::is_limit(std::string_view name) const {
    for (std::size_t at = 1; at < tokens_.size(); ++at) {
        const std::string_view before = tokens_[at - 1];
        if (tokens_[at] == name && (before == "<" || before == "<=" || before == ">=")) return true;
    }
    return false;
}

std::optional<std::uint64_t> KernelShape::value_of(std::string_view word) const {
    for (const Macro& macro : program_.macros) {
        if (macro.name == word) return evaluate(tokens_of(macro.value), 0);
    }
    if (const auto literal = evaluate({word}, 0)) return literal;
    for (const SourceFile& file : program_.files) {
        const Tokens tokens = tokens_of(file.text);
        for (std::size_t at = 2; at + 2 < tokens.size(); ++at) {
            if (tokens[at] == word && tokens[at + 1] == "=" && tokens[at - 2].starts_with("const")) {
                return evaluate(tokens, at + 2);
            }
        }
    }
    return std::nullopt;
}

std::optional<std::uint64_t> KernelShape::constant_limit() const {
    for (std::size_t at = body_; at + 5 < tokens_.size(); ++at) {
        const bool is_test = (tokens_[at] == "if" || tokens_[at] == "while") &&
                             (tokens_[at + 3] == "<" || tokens_[at + 3] == "<=" || tokens_[at + 3] == ">=");
        const auto limit = is_test ? value_of(tokens_[at + 4]) : std::nullopt;
        const std::vector<std::uint64_t> sides = limit ? tile() : std::vector<std::uint64_t>();
        if (limit && *limit > 1 && (sides.empty() || *limit > sides.front())) return limit;
    }
    return std::nullopt;
}

std::vector<std::uint64_t> KernelShape::tile() const {
    std::vector<std::uint64_t> sides;
    bool is_shared = false;
    for (std::size_t at = body_; at + 1 < tokens_.size(); ++at) {
        const bool ends = tokens_[at] == ";" || tokens_[at] == ",";
        if (ends && !sides.empty()) break;
        is_shared = tokens_[at] == "__shared__" || (is_shared && !ends);
        if (!is_shared || tokens_[at] != "[") continue;
        if (const auto side = value_of(tokens_[at + 1]); side && *side > 0) sides.push_back(*side);
    }
    return sides;
}

bool KernelShape::reads(std::string_view pointer) const {
    for (std::size_t at = std::max<std::size_t>(body_, 2); at + 1 < tokens_.size(); ++at) {
        if (tokens_[at] != pointer || tokens_[at - 1] == "&" || tokens_[at - 2].starts_with("atomic")) continue;
        std::size_t after = at + 1;
        for (int depth = 0; after + 1 < tokens_.size() && (depth > 0 || tokens_[after] == "["); ++after) {
            depth += static_cast<int>(tokens_[after] == "[") - static_cast<int>(tokens_[after] == "]");
        }
        if (tokens_[after] != "=") return true;
    }
    return false;
}

} // namespace gridlens::runtime
