// Splits source text into tokens, without preprocessing it. Any text will do, even a half-typed one.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace gridlens {

enum class TokenKind : std::uint8_t {
    Space,
    Comment, ///< Without the line end that closes it.
    Name,    ///< A keyword too.
    Number,
    Quoted,      ///< A string or a character, with its quotes.
    Punctuation, ///< Also a quote that is never closed.
    Other,       ///< A character that has no place in code, such as a no-break space.
};

struct SourceToken {
    TokenKind kind = TokenKind::Other;
    std::string_view text; ///< A part of the text that was split.
};

/// Of CUDA C++, in which <<< and >>> are tokens. `text` must not be empty, and the token never is.
SourceToken first_cpp_token(std::string_view text);

/// The same for Python, and for Mojo.
SourceToken first_python_token(std::string_view text);

/// Names, numbers, literals and punctuation: what a compiler would see.
std::vector<SourceToken> cpp_code_tokens(std::string_view text);

/// Up to the first line end that no backslash continues.
std::size_t continued_line_length(std::string_view text);

} // namespace gridlens
