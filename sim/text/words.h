// Text for people, through gettext. Patterns are ours; the user's text is only ever an argument.
#pragma once

#include "sim/text/language.h"

#include <fmt/core.h>

#include <cstdint>
#include <string>
#include <vector>

namespace gridlens {

/// Falls back to English where a translation's placeholders are wrong. `many` may be null.
std::string format_translated(const char* one, const char* many, std::uint64_t count, fmt::format_args arguments);

/// Marks an entry of a table for the catalogue. Pass it through tr() where it is used.
constexpr const char* tr_later(const char* pattern) {
    return pattern;
}

template <typename... Arguments>
std::string tr(const char* pattern, const Arguments&... arguments) {
    return format_translated(pattern, nullptr, 1, fmt::make_format_args(arguments...));
}

/// Chooses the form that suits `count`, which is not itself an argument.
template <typename... Arguments>
std::string trn(const char* one, const char* many, std::uint64_t count, const Arguments&... arguments) {
    return format_translated(one, many, count, fmt::make_format_args(arguments...));
}

/// For a pattern that has another meaning elsewhere, which `context` sets it apart from.
std::string format_in_context(const char* context, const char* pattern, fmt::format_args arguments);
template <typename... Arguments>
std::string tr_in(const char* context, const char* pattern, const Arguments&... arguments) {
    return format_in_context(context, pattern, fmt::make_format_args(arguments...));
}

/// For text that is no pattern, and may hold braces. `context` sets it apart from a label with the same words.
std::string tr_plain(std::string_view context, const std::string& text);

/// "65,536"
std::string grouped(std::uint64_t number);
/// "1st", "22nd"
std::string ordinal(std::uint64_t number);
std::string joined(const std::vector<std::string>& parts, std::string_view separator);
/// One after another, but for the empty ones.
std::string sentences(const std::vector<std::string>& parts);

} // namespace gridlens
