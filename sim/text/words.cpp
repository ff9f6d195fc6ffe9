#include "sim/text/words.h"

#include <stdexcept>

namespace gridlens {
namespace {

std::string format_or_english(std::string_view translated, const char* pattern, fmt::format_args arguments) {
    try {
        return fmt::vformat(translated, arguments);
    } catch (const std::runtime_error&) {
        return fmt::vformat(pattern, arguments);
    }
}

} // namespace

std::string format_translated(const char* one, const char* many, std::uint64_t count, fmt::format_args arguments) {
    return format_or_english(look_up_message(one, many, count), many == nullptr || count == 1 ? one : many, arguments);
}

std::string format_in_context(const char* context, const char* pattern, fmt::format_args arguments) {
    return format_or_english(tr_plain(context, pattern), pattern, arguments);
}

std::string tr_plain(std::string_view context, const std::string& text) {
    const std::string key = fmt::format("{}\x04{}", context, text); // As msgfmt stores a message with a context.
    const char* translated = look_up_message(key.c_str(), nullptr, 1);
    return translated == key.c_str() ? text : translated;
}

std::string grouped(std::uint64_t number) {
    if (number < 1000) return std::to_string(number);
    // TRANSLATORS: Sets the last three digits of a number apart, as in 65,536.
    return tr("{},{}", grouped(number / 1000), fmt::format("{:03}", number % 1000));
}

std::string ordinal(std::uint64_t number) {
    if (number == 1) return tr("1st");
    const std::uint64_t last = number % 100 / 10 == 1 ? 0 : number % 10;
    const std::string digits = grouped(number);
    // TRANSLATORS: The ordinals 21st, 31st and so on; "{}nd", "{}rd" and "{}th" are the rest. All four may be alike.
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

std::string sentences(const std::vector<std::string>& parts) {
    std::string text;
    for (const std::string& part : parts) {
        // A Chinese full stop has its space built in.
        if (!text.empty() && !part.empty() && !text.ends_with("。")) text += ' ';
        text += part;
    }
    return text;
}

} // namespace gridlens
