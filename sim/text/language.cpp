#include "sim/text/language.h"

#include "sim/os/resources.h"
#include "sim/text/strings.h"

#include <libintl.h>

#include <algorithm>
#include <atomic>
#include <clocale>
#include <cstdlib>
#include <map>

namespace gridlens {
namespace {

constexpr const char* text_domain = "gridlens";

/// Null for English.
std::atomic<const HumanLanguage*> chosen_language = nullptr;

std::string environment_value(const char* variable) {
    const char* value = std::getenv(variable);
    return value == nullptr ? "" : value;
}

/// Absolute, because a program runs in its own folder.
std::filesystem::path catalogue_folder() {
    const std::string chosen = environment_value("GRIDLENS_TRANSLATIONS");
    std::error_code ignored;
    return chosen.empty() ? resource_folder() / "locale" : std::filesystem::absolute(chosen, ignored);
}

/// gettext translates nothing in the C locale, and a system may have no other. So we carry one, for messages alone.
locale_t own_locale() {
    static locale_t locale = [] {
        const std::string usual = environment_value("LOCPATH");
        setenv("LOCPATH", (resource_folder() / "locale").c_str(), 1);
        locale_t loaded = newlocale(LC_MESSAGES_MASK, "gridlens", nullptr);
        usual.empty() ? unsetenv("LOCPATH") : setenv("LOCPATH", usual.c_str(), 1);
        bindtextdomain(text_domain, catalogue_folder().c_str());
        bind_textdomain_codeset(text_domain, "UTF-8");
        return loaded;
    }();
    return locale;
}

} // namespace

const std::vector<HumanLanguage>& offered_languages() {
    static const std::vector<HumanLanguage> languages = [] {
        const std::map<std::string, std::string> names{{"es", "Español"}, {"fr", "Français"}, {"zh_CN", "简体中文"}};
        std::vector<HumanLanguage> found{{english, "English"}};
        std::error_code ignored;
        for (const auto& folder : std::filesystem::directory_iterator(catalogue_folder(), ignored)) {
            if (!exists(folder.path() / "LC_MESSAGES" / "gridlens.mo", ignored)) continue;
            const std::string code = folder.path().filename();
            found.push_back({code, names.contains(code) ? names.at(code) : code});
        }
        std::ranges::sort(found.begin() + 1, found.end(), {}, &HumanLanguage::code);
        return found;
    }();
    return languages;
}

std::optional<std::string> find_language(std::string_view name) {
    std::string wanted = lower_case(trimmed(name.substr(0, name.find_first_of(".@"))));
    std::ranges::replace(wanted, '-', '_');
    for (const HumanLanguage& language : offered_languages()) {
        if (wanted == lower_case(language.code) || wanted == lower_case(language.name)) return language.code;
    }
    // Either side may leave the country out, but zh_TW is not zh_CN.
    for (const HumanLanguage& language : offered_languages()) {
        const std::string code = lower_case(language.code);
        if (wanted.starts_with(code + '_') || code.starts_with(wanted + '_')) return language.code;
    }
    return {};
}

std::string system_language() {
    std::string wanted;
    for (const char* variable : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
        if (wanted.empty()) wanted = environment_value(variable);
    }
    wanted = environment_value("LANGUAGE") + ':' + wanted + ':';
    for (std::string_view rest = wanted; !rest.empty(); rest.remove_prefix(rest.find(':') + 1)) {
        if (const std::optional<std::string> code = find_language(rest.substr(0, rest.find(':')))) return *code;
    }
    return english;
}

void choose_language(const std::string& code) {
    own_locale();
    const std::vector<HumanLanguage>& languages = offered_languages();
    const auto found = std::ranges::find(languages.begin() + 1, languages.end(), code, &HumanLanguage::code);
    setenv("LANGUAGE", code.c_str(), 1);
    textdomain(textdomain(nullptr)); // It makes gettext forget what it has looked up.
    chosen_language = found == languages.end() ? nullptr : &*found;
}

std::string current_language() {
    const HumanLanguage* language = chosen_language;
    return language == nullptr ? english : language->code;
}

const char* look_up_message(const char* one, const char* many, std::uint64_t count) {
    if (chosen_language == nullptr) return many == nullptr || count == 1 ? one : many;
    locale_t usual = uselocale(own_locale());
    const char* translated = many == nullptr ? dgettext(text_domain, one) : dngettext(text_domain, one, many, count);
    uselocale(usual);
    return translated;
}

} // namespace gridlens
