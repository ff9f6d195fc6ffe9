#include "sim/text/words.h"

#include "sim/os/resources.h"

#include <libintl.h>

#include <clocale>
#include <cstdlib>
#include <stdexcept>

namespace gridlens {
namespace {

constexpr const char* text_domain = "gridlens";
locale_t reader_locale = nullptr;

const char* look_up(const char* one, const char* many, std::uint64_t count) {
    const locale_t own = uselocale(reader_locale);
    const char* translated = many == nullptr ? dgettext(text_domain, one) : dngettext(text_domain, one, many, count);
    uselocale(own);
    return translated;
}

} // namespace

void start_translating() {
    reader_locale = newlocale(LC_MESSAGES_MASK, "", nullptr);
    const char* chosen = std::getenv("GRIDLENS_TRANSLATIONS");
    // Absolute, because a program runs in its own folder.
    std::error_code ignored;
    const std::filesystem::path folder = chosen != nullptr && *chosen != '\0'
                                             ? std::filesystem::absolute(chosen, ignored)
                                             : resource_folder() / "locale";
    bindtextdomain(text_domain, folder.c_str());
    bind_textdomain_codeset(text_domain, "UTF-8");
}

bool is_translating() {
    return reader_locale != nullptr;
}

std::string format_translated(const char* one, const char* many, std::uint64_t count, fmt::format_args arguments) {
    const char* english = many == nullptr || count == 1 ? one : many;
    try {
        return fmt::vformat(is_translating() ? look_up(one, many, count) : english, arguments);
    } catch (const std::runtime_error&) {
        return fmt::vformat(english, arguments);
    }
}

std::string tr_plain(std::string_view context, const std::string& text) {
    if (!is_translating()) return text;
    const std::string key = fmt::format("{}\x04{}", context, text); // As msgfmt stores a message with a context.
    const char* translated = look_up(key.c_str(), nullptr, 1);
    return translated == key.c_str() ? text : translated;
}

std::string grouped(std::uint64_t number) {
    if (number < 1000) return std::to_string(number);
    // TRANSLATORS: Sets the last three digits of a number apart, as in 65,536.
    return tr("{},{}", grouped(number / 1000), fmt::format("{:03}", number % 1000));
}

std::string ordinal(std::uint64_t number) {
    const std::uint64_t last = number % 100 / 10 == 1 ? 0 : number % 10;
    const std::string digits = grouped(number);
    // TRANSLATORS: The ordinals 1st, 21st and so on; "{}nd", "{}rd" and "{}th" are the rest. All four may be alike.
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
    return joined(parts, " ");
}

} // namespace gridlens
