// A language made from gridlens.pot: each message in capitals, «BETWEEN MARKS», so that any English left shows.
// It has three plural forms, for 1, for 2 to 4 and for the rest, which open with «¹, «² and «³.
#pragma once

#include "tests/support/command.h"

#include <map>

namespace gridlens::testing {

class PseudoLanguage {
public:
    /// Builds the catalogue in a temporary folder, and names that in this process's environment.
    /// `exceptions` gives some messages another translation.
    explicit PseudoLanguage(const std::map<std::string, std::string>& exceptions);

private:
    TempFolder folder_;
};

} // namespace gridlens::testing
