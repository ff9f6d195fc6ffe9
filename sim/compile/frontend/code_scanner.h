// Tells a source file's code from its comments and literals, without preprocessing it.
#pragma once

#include "sim/text/strings.h"

#include <string>
#include <string_view>

namespace gridlens::ir {

inline constexpr std::size_t none = std::string_view::npos;
inline constexpr char inside_literal = '\1';

/// A text of the same length and lines, in which comments are spaces and what stands between quotes is
/// `inside_literal`. A literal that is not closed on its line is left as code.
std::string code_only(std::string_view text);

/// One line of `code_only` text that starts with '#'.
struct Directive {
    std::string_view name;     ///< "define"
    std::string_view argument; ///< The rest, trimmed, continuation lines included.
};

/// Takes the next line, with its continuations, off the front of `code`.
std::string_view take_line(std::string_view& code);

/// The name is empty if the line is no directive.
Directive parse_directive(std::string_view line);

bool is_name_character(char character);
std::string_view leading_name(std::string_view text);

/// Joins lines and turns each run of white space into one space.
std::string joined_lines(std::string_view text);

} // namespace gridlens::ir
