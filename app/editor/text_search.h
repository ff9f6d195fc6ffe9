// Finds text in a source.
#pragma once

#include <string_view>
#include <vector>

namespace gridlens::view {

/// Where each match begins; they do not overlap. A query with no capital letter matches either case.
std::vector<std::size_t> find_matches(std::string_view text, std::string_view query);

} // namespace gridlens::view
