#include "app/editor/syntax.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace gridlens::view {
namespace {

constexpr std::string_view keywords =
    " auto bool break case catch char class const constexpr continue default delete do double else enum extern float "
    "for goto if inline int long namespace new operator private public return short signed size_t sizeof static "
    "static_cast reinterpret_cast struct switch template this throw try typedef typename union unsigned using void "
    "volatile while dim3 __global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ "
    "__forceinline__ ";
constexpr std::string_view built_ins = " threadIdx blockIdx blockDim gridDim warpSize ";

bool is_in_name(char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_';
}

Token word_token(std::string_view word) {
    if (std::isdigit(static_cast<unsigned char>(word[0])) != 0 || word == "true" || word == "false")
        return Token::Literal;
    const std::string padded = " " + std::string(word) + " ";
    if (word[0] == '#' || keywords.find(padded) != std::string_view::npos) return Token::Keyword;
    const bool is_built_in = built_ins.find(padded) != std::string_view::npos || word.starts_with("__") ||
                             word.starts_with("cuda") || word.starts_with("atomic");
    return is_built_in ? Token::BuiltIn : Token::Plain;
}

/// The length and the kind of the token that opens `rest`.
std::pair<std::size_t, Token> first_token(std::string_view rest) {
    if (rest.starts_with("//")) return {std::min(rest.find('\n'), rest.size()), Token::Comment};
    if (rest.starts_with("/*")) return {std::min(rest.find("*/", 2), rest.size() - 2) + 2, Token::Comment};
    if (rest.starts_with("<<<") || rest.starts_with(">>>")) return {3, Token::BuiltIn};
    std::size_t end = 1;
    if (rest[0] == '"' || rest[0] == '\'') {
        while (end < rest.size() && rest[end] != rest[0] && rest[end] != '\n') end += rest[end] == '\\' ? 2 : 1;
        return {std::min(end + 1, rest.size()), Token::Literal};
    }
    if (!is_in_name(rest[0]) && rest[0] != '#') return {1, Token::Plain};
    const bool is_number = std::isdigit(static_cast<unsigned char>(rest[0])) != 0;
    while (end < rest.size() && (is_in_name(rest[end]) || (is_number && (rest[end] == '.' || rest[end] == '\''))))
        ++end;
    return {end, word_token(rest.substr(0, end))};
}

} // namespace

std::vector<Token> classify(std::string_view source) {
    std::vector<Token> tokens;
    tokens.reserve(source.size());
    while (tokens.size() < source.size()) {
        const auto [length, token] = first_token(source.substr(tokens.size()));
        tokens.insert(tokens.end(), length, token);
    }
    return tokens;
}

} // namespace gridlens::view
