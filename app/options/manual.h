// Writes the table of options into the manual's pages.
#pragma once

#include <string>

namespace gridlens::command {

/// Rewrites the table between `<!-- options: TITLE -->` and `<!-- end -->`, for each group's title. Throws
/// std::runtime_error if a group has no such place.
std::string with_option_tables(std::string markdown);

/// Puts the options in place of the line `.\" options`.
std::string with_option_list(std::string man_page);

} // namespace gridlens::command
