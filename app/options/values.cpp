#include "app/options/values.h"

#include "sim/text/encoding.h"
#include "sim/text/strings.h"
#include "sim/text/words.h"
#include "sim/trace/buffer_shape.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace gridlens::command {
namespace {

constexpr std::uint64_t any_count = std::numeric_limits<std::uint64_t>::max();

[[noreturn]] void expected(std::string_view what, std::string_view text) {
    // TRANSLATORS: Follows the name of a field. The first placeholder is as "a whole number from 1 to 8".
    throw UsageError(tr("expected {}, not '{}'", what, text));
}

/// Reads a number from the front of `text`, and leaves the rest.
template <typename Number>
std::optional<Number> take_number(std::string_view& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{}) return std::nullopt;
    text.remove_prefix(end - text.data());
    return number;
}

/// Takes `word`, and any spaces after it, off the front of `text` if it is there.
bool take_word(std::string_view& text, std::string_view word) {
    if (!text.starts_with(word)) return false;
    text = trimmed(text.substr(word.size()));
    return true;
}

std::string normalised(std::string_view text) {
    return lower_case(trimmed(text));
}

enum class Separators : std::uint8_t { Commas, CommasOrCrosses };

/// Empty unless all of `text` is whole numbers with separators or spaces between them, perhaps in brackets.
std::vector<std::uint64_t> number_list(std::string_view text, Separators separators) {
    for (const std::string_view pair : {"()", "[]", "{}"}) {
        if (text.starts_with(pair[0]) && text.ends_with(pair[1])) text = trimmed(text.substr(1, text.size() - 2));
    }
    if (text.starts_with("0x")) return {}; // Hexadecimal, not 0 by something.
    std::vector<std::uint64_t> numbers;
    while (const auto number = take_number<std::uint64_t>(text)) {
        numbers.push_back(*number);
        text = trimmed(text);
        if (text.empty()) return numbers;
        if (take_word(text, ",") || separators == Separators::Commas) continue;
        for (const std::string_view cross : {"x", "×", "*"}) {
            if (take_word(text, cross)) break;
        }
    }
    return {};
}

/// "1,920" becomes "1920". Commas elsewhere stay, to be refused.
std::string without_thousands_commas(std::string text) {
    for (std::size_t digits = 3; text.size() > digits + 1 && text[text.size() - digits - 1] == ','; digits += 3) {
        text.erase(text.size() - digits - 1, 1);
    }
    return text;
}

/// "shuffle:7", "shuffle 7" or "shuffle=7", as the word and what follows it.
std::pair<std::string, std::optional<std::string>> word_and_number(std::string_view typed) {
    const std::string text = normalised(typed);
    const std::size_t end = text.find_first_of(":= ");
    if (end == std::string::npos) return {text, std::nullopt};
    return {text.substr(0, end), std::string(trimmed(std::string_view(text).substr(end), ":= "))};
}

} // namespace

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
    const auto numbers = number_list(without_thousands_commas(normalised(text)), Separators::Commas);
    if (numbers.size() != 1 || numbers[0] < least || numbers[0] > most) {
        expected(tr("a whole number from {} to {}", least, most), text);
    }
    return numbers[0];
}

Dim3 parse_dim3(std::string_view text) {
    const std::string lower = normalised(text);
    std::string_view list = lower;
    if (list.starts_with("dim3(")) take_word(list, "dim3");
    auto sizes = number_list(list, Separators::CommasOrCrosses);
    if (sizes.empty() || sizes.size() > 3) expected(tr("X, X,Y or X,Y,Z in whole numbers, such as 16,16"), text);
    if (std::ranges::max(sizes) > std::numeric_limits<std::uint32_t>::max()) expected(tr("sizes below 2^32"), text);
    sizes.resize(3, 1);
    return {static_cast<std::uint32_t>(sizes[0]), static_cast<std::uint32_t>(sizes[1]),
            static_cast<std::uint32_t>(sizes[2])};
}

std::vector<std::uint64_t> parse_sides(std::string_view text) {
    std::string list = normalised(text);
    if (list == "strip") return {1};
    for (std::size_t at = 0; (at = list.find("][", at)) != std::string::npos;) list.replace(at, 2, ",");
    std::vector<std::uint64_t> sides = number_list(list, Separators::CommasOrCrosses);
    if (sides.empty() || sides.size() > most_sides || std::ranges::count(sides, 0U) > 0)
        expected(tr("a shape such as 28x36, 28x36x3 or strip"), text);
    return sides;
}

Order parse_order(std::string_view text) {
    const auto [word, seed] = word_and_number(text);
    if (word == "forward" && !seed) return {OrderKind::Forward};
    if (word == "reverse" && !seed) return {OrderKind::Reverse};
    if (word == "parallel" && !seed) return {OrderKind::Parallel};
    if (word == "shuffle")
        return seed ? Order{OrderKind::Shuffle, parse_count(*seed, 0, any_count)} : Order{OrderKind::Shuffle};

    Order order{.kind = OrderKind::Listed, .listed = number_list(trimmed(text), Separators::Commas)};
    if (order.listed.empty()) expected(tr("forward, reverse, shuffle[:SEED], parallel or blocks such as 2,0,1"), text);
    auto sorted = order.listed;
    std::ranges::sort(sorted);
    if (const auto repeat = std::ranges::adjacent_find(sorted); repeat != sorted.end()) {
        throw UsageError(tr("block {} is listed twice, and a block runs once", *repeat));
    }
    return order;
}

std::uint64_t parse_size(std::string_view text) {
    const std::string lower = without_thousands_commas(normalised(text));
    std::string_view rest = lower;
    const auto number = take_number<double>(rest);
    const std::string_view unit = trimmed(rest);

    double scale = 1;
    for (const std::string prefix : {"", "k", "m", "g", "t"}) {
        const bool matches =
            unit == prefix || unit == prefix + "b" || unit == (prefix.empty() ? "bytes" : prefix + "ib");
        if (number && matches && *number >= 0 && *number * scale < 0x1p62) {
            return static_cast<std::uint64_t>(*number * scale);
        }
        scale *= 1024;
    }
    expected(tr("a size such as 4096, 48K, 512M or 2G"), text);
}

double parse_seconds(std::string_view text) {
    constexpr std::pair<std::string_view, double> units[] = {
        {"", 1},        {"s", 1},        {"sec", 1},  {"secs", 1},    {"second", 1},
        {"seconds", 1}, {"ms", 1e-3},    {"m", 60},   {"min", 60},    {"mins", 60},
        {"minute", 60}, {"minutes", 60}, {"h", 3600}, {"hour", 3600}, {"hours", 3600}};
    const std::string lower = normalised(text);
    std::string_view rest = lower;
    const double number = take_number<double>(rest).value_or(0);
    for (const auto& [unit, scale] : units) {
        if (trimmed(rest) == unit && number * scale > 0 && number * scale <= 1e9) return number * scale;
    }
    expected(tr("seconds above 0, such as 2.5, or a time such as 500ms or 2min"), text);
}

std::pair<std::uint32_t, std::uint32_t> parse_picture_size(std::string_view text) {
    std::string lower = normalised(text);
    if (lower.ends_with("px")) lower.resize(lower.size() - 2);
    const auto sides = number_list(lower, Separators::CommasOrCrosses);
    if (sides.empty() || sides.size() > 2) expected(tr("a width, or a width and a height such as 800x600"), text);
    const auto side = [&](std::size_t index, std::uint64_t least) {
        return index < sides.size() ? static_cast<std::uint32_t>(parse_count(std::to_string(sides[index]), least, 8192))
                                    : 0;
    };
    return {side(0, 320), side(1, 200)};
}

std::pair<DeviceKind, std::uint32_t> parse_device(std::string_view text) {
    const auto [word, number] = word_and_number(text);
    if ((word == "cpu" || word == "simulator") && !number) return {DeviceKind::Cpu, 0};
    if (word != "cuda" && word != "gpu") expected(tr("{} or {}", "cpu", "cuda"), text);
    return {DeviceKind::Cuda, number ? static_cast<std::uint32_t>(parse_count(*number, 0, 1023)) : 0};
}

std::string parse_encoding(std::string_view text) {
    if (std::optional<std::string> name = encoding_named(text)) return std::move(*name);
    expected(tr("an encoding that 'iconv --list' names, such as windows-1251, gbk or shift-jis"), text);
}

NamedValue parse_named_value(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) expected("NAME=VALUE", text);
    NamedValue named{std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1)))};
    if (named.name.empty() || equals + 1 == text.size()) expected("NAME=VALUE", text);
    return named;
}

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> choices) {
    std::string list;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (choices[i] == normalised(text)) return i;
        if (i > 0) list = i + 1 == choices.size() ? tr("{} or {}", list, choices[i]) : tr("{}, {}", list, choices[i]);
        if (i == 0) list = choices[i];
    }
    expected(list, text);
}

} // namespace gridlens::command
