// Lists of words as they are typed in a shell, with quotes and backslashes but no expansion.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gridlens::command {

/// Throws UsageError if a quote is not closed.
std::vector<std::string> split_shell_words(std::string_view text);

/// Quoted where need be, so that a shell, or `split_shell_words`, gives the same words back.
std::string join_shell_words(const std::vector<std::string>& words);

} // namespace gridlens::command
