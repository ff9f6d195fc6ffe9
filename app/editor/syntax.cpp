#include "app/editor/syntax.h"

#include "sim/text/tokens.h"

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

Token word_token(std::string_view word) {
    if (word == "true" || word == "false") return Token::Literal;
    const std::string padded = " " + std::string(word) + " ";
    if (keywords.find(padded) != std::string_view::npos) return Token::Keyword;
    const bool is_built_in = built_ins.find(padded) != std::string_view::npos || word.starts_with("__") ||
                             word.starts_with("cuda") || word.starts_with("atomic");
    return is_built_in ? Token::BuiltIn : Token::Plain;
}

Token colour_of(SourceToken token, std::string_view previous) {
    if (token.kind == TokenKind::Comment) return Token::Comment;
    if (token.kind == TokenKind::Number || token.kind == TokenKind::Quoted) return Token::Literal;
    if (token.kind == TokenKind::Name) return previous == "#" ? Token::Keyword : word_token(token.text);
    if (token.text == "#") return Token::Keyword;
    return token.text == "<<<" || token.text == ">>>" ? Token::BuiltIn : Token::Plain;
}

constexpr std::string_view python_keywords = " and as assert break class continue def del elif else except finally for "
                                             "from global if import in is lambda nonlocal not or pass raise return try "
                                             "while with yield ";
constexpr std::string_view mojo_keywords = " comptime var ref mut raises struct trait ";
constexpr std::string_view python_built_ins = " cuda thread_idx block_idx block_dim grid_dim global_idx barrier ";

Token python_colour_of(SourceToken token, FileKind kind) {
    if (token.kind != TokenKind::Name)
        return token.kind == TokenKind::Punctuation ? Token::Plain : colour_of(token, "");
    const auto is_among = [padded = " " + std::string(token.text) + " "](std::string_view words) {
        return words.find(padded) != std::string_view::npos;
    };
    if (is_among(" True False None ")) return Token::Literal;
    if (is_among(python_keywords) || (kind == FileKind::Mojo && is_among(mojo_keywords))) return Token::Keyword;
    return is_among(built_ins) || is_among(python_built_ins) ? Token::BuiltIn : Token::Plain;
}

} // namespace

std::vector<Token> classify(std::string_view source, FileKind kind) {
    std::vector<Token> tokens;
    tokens.reserve(source.size());
    for (std::string_view previous; tokens.size() < source.size();) {
        const SourceToken token = (is_guest(kind) ? first_python_token : first_cpp_token)(source.substr(tokens.size()));
        tokens.insert(tokens.end(), token.text.size(),
                      is_guest(kind) ? python_colour_of(token, kind) : colour_of(token, previous));
        previous = token.text;
    }
    return tokens;
}

} // namespace gridlens::view
