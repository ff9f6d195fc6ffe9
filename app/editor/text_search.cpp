#include "app/editor/text_search.h"

#include "sim/text/strings.h"

namespace gridlens::view {

std::vector<std::size_t> find_matches(std::string_view text, std::string_view query) {
    if (query.empty()) return {};
    const std::string searched = lower_case(query) == query ? lower_case(text) : std::string(text);
    std::vector<std::size_t> matches;
    for (std::size_t at = searched.find(query); at != std::string::npos; at = searched.find(query, at + query.size()))
        matches.push_back(at);
    return matches;
}

} // namespace gridlens::view
