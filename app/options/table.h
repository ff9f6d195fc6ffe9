// Every option in one table, which the parser, the help text and the manual read.
#pragma once

#include "app/options/options.h"

#include <string_view>

namespace gridlens::command {

struct OptionRule {
    const char* name;       ///< One letter for `-I`, else as in `--device`.
    std::string_view value; ///< Its placeholder in the help; empty for a flag.
    std::string help;       ///< One line of plain text.
    void (*apply)(Options& options, const std::string& value);
    std::string_view more; ///< Markdown that follows `help` in the manual and the man page, with no last full stop.

    bool is_letter() const { return name[1] == '\0'; }
    std::string spelling() const { return (is_letter() ? "-" : "--") + std::string(name); }
};

struct OptionGroup {
    std::string_view title;
    std::vector<OptionRule> rules;
};

/// The what-ifs are filed under launch 0, since `--launch` may come after them.
const std::vector<OptionGroup>& option_groups();

} // namespace gridlens::command
