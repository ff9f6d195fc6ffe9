// The messages of a gettext template or catalogue.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace gridlens::testing {

/// The texts of one message by keyword, with their escapes still in.
using PoEntry = std::map<std::string, std::string>;

std::vector<PoEntry> entries_of(const std::string& pot);

} // namespace gridlens::testing
