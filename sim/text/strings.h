// Small tools for ASCII text, which no locale changes.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace gridlens {

inline std::string_view trimmed(std::string_view text, std::string_view padding = " \t\r\n\f\v") {
    text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
    return text.substr(0, text.find_last_not_of(padding) + 1);
}

inline std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

} // namespace gridlens
