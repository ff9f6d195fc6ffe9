#include "tests/translation/po_entries.h"

#include "tests/support/command.h"

namespace gridlens::testing {

std::vector<PoEntry> entries_of(const std::string& pot) {
    std::vector<PoEntry> entries(1);
    std::string keyword;
    for (const std::string& line : split(pot, '\n')) {
        if (line.empty() || line.starts_with('#')) continue;
        if (!line.starts_with('"')) {
            const bool was_translation = keyword.starts_with("msgstr");
            keyword = line.substr(0, line.find(' '));
            if (was_translation && !keyword.starts_with("msgstr")) entries.emplace_back();
        }
        const std::size_t start = line.find('"') + 1;
        entries.back()[keyword] += line.substr(start, line.size() - 1 - start);
    }
    return entries;
}

} // namespace gridlens::testing
