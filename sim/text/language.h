// The language of the text for people. It is English until another is chosen, as scripts that read our reports expect.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gridlens {

inline constexpr const char* english = "en";

struct HumanLanguage {
    std::string code; ///< As gettext names it: "zh_CN".
    std::string name; ///< In itself.
};

/// English, and each that has a catalogue: in the folder GRIDLENS_TRANSLATIONS if that is set, else among ours.
const std::vector<HumanLanguage>& offered_languages();
/// The code for a language as people and locales name it: "ES", "fr-CA", "zh", "es_MX.UTF-8", "Español".
std::optional<std::string> find_language(std::string_view name);
/// What LANGUAGE, LC_ALL, LC_MESSAGES or LANG asks for, whether or not the system has that locale.
std::string system_language();

/// The process's own locale is left alone: in the worker it is the user's program's.
/// The first call adds to the environment, so it must come before any thread starts.
void choose_language(const std::string& code);
std::string current_language();

/// The catalogue's text, else `one` or `many` itself. `many` may be null.
const char* look_up_message(const char* one, const char* many, std::uint64_t count);

} // namespace gridlens
