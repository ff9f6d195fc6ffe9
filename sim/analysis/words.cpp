#include "sim/analysis/words.h"

#include <libintl.h>

#include <stdexcept>

namespace gridlens {

std::string format_translated(const char* one, const char* many, std::uint64_t count, fmt::format_args arguments) {
    const char* translated = many == nullptr ? dgettext(text_domain, one) : dngettext(text_domain, one, many, count);
    try {
        return fmt::vformat(translated, arguments);
    } catch (const std::runtime_error&) {
        return fmt::vformat(many == nullptr || count == 1 ? one : many, arguments);
    }
}

std::string grouped(std::uint64_t number) {
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
    return digits;
}

std::string ordinal(std::uint64_t number) {
    const std::uint64_t last = number % 100 / 10 == 1 ? 0 : number % 10;
    const std::string digits = grouped(number);
    if (last == 1) return tr("{}st", digits);
    if (last == 2) return tr("{}nd", digits);
    return last == 3 ? tr("{}rd", digits) : tr("{}th", digits);
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
    std::string text;
    for (const std::string& part : parts) {
        if (part.empty()) continue;
        if (!text.empty()) text += separator;
        text += part;
    }
    return text;
}

} // namespace gridlens
