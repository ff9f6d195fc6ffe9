#include "app/options/values.h"

#include "sim/text/words.h"

#include <algorithm>
#include <array>
#include <cctype>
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

/// Empty unless all of `text` is whole numbers with commas between them.
std::vector<std::uint64_t> number_list(std::string_view text) {
    std::vector<std::uint64_t> numbers;
    while (const auto number = take_number<std::uint64_t>(text)) {
        numbers.push_back(*number);
        if (text.empty()) return numbers;
        if (text.front() != ',') break;
        text.remove_prefix(1);
    }
    return {};
}

} // namespace

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
    const auto numbers = number_list(text);
    if (numbers.size() != 1 || numbers[0] < least || numbers[0] > most) {
        expected(tr("a whole number from {} to {}", least, most), text);
    }
    return numbers[0];
}

Dim3 parse_dim3(std::string_view text) {
    auto sizes = number_list(text);
    if (sizes.empty() || sizes.size() > 3) expected(tr("X, X,Y or X,Y,Z in whole numbers, such as 16,16"), text);
    if (std::ranges::max(sizes) > std::numeric_limits<std::uint32_t>::max()) expected(tr("sizes below 2^32"), text);
    sizes.resize(3, 1);
    return {static_cast<std::uint32_t>(sizes[0]), static_cast<std::uint32_t>(sizes[1]),
            static_cast<std::uint32_t>(sizes[2])};
}

Order parse_order(std::string_view text) {
    constexpr std::string_view seeded = "shuffle:";
    if (text == "forward") return {OrderKind::Forward};
    if (text == "reverse") return {OrderKind::Reverse};
    if (text == "shuffle") return {OrderKind::Shuffle};
    if (text == "parallel") return {OrderKind::Parallel};
    if (text.starts_with(seeded)) return {OrderKind::Shuffle, parse_count(text.substr(seeded.size()), 0, any_count)};

    Order order{.kind = OrderKind::Listed, .listed = number_list(text)};
    if (order.listed.empty()) expected(tr("forward, reverse, shuffle[:SEED], parallel or blocks such as 2,0,1"), text);
    auto sorted = order.listed;
    std::ranges::sort(sorted);
    if (const auto repeat = std::ranges::adjacent_find(sorted); repeat != sorted.end()) {
        throw UsageError(tr("block {} is listed twice, and a block runs once", *repeat));
    }
    return order;
}

std::uint64_t parse_size(std::string_view text) {
    std::string_view rest = text;
    const auto number = take_number<double>(rest);
    std::string unit(rest);
    for (char& letter : unit) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));

    double scale = 1;
    for (const std::string prefix : {"", "K", "M", "G", "T"}) {
        const bool matches = unit == prefix || unit == prefix + "B" || (!prefix.empty() && unit == prefix + "IB");
        if (number && matches && *number >= 0 && *number * scale < 0x1p62) {
            return static_cast<std::uint64_t>(*number * scale);
        }
        scale *= 1024;
    }
    expected(tr("a size such as 4096, 48K, 512M or 2G"), text);
}

double parse_seconds(std::string_view text) {
    std::string_view rest = text;
    const auto seconds = take_number<double>(rest);
    if (!seconds || !rest.empty() || !(*seconds > 0 && *seconds <= 1e9)) expected("seconds above 0, such as 2.5", text);
    return *seconds;
}

NamedValue parse_named_value(std::string_view text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos || equals == 0 || equals + 1 == text.size()) expected("NAME=VALUE", text);
    return {std::string(text.substr(0, equals)), std::string(text.substr(equals + 1))};
}

std::size_t parse_choice(std::string_view text, std::span<const std::string_view> choices) {
    std::string list;
    for (std::size_t i = 0; i < choices.size(); ++i) {
        if (choices[i] == text) return i;
        if (i > 0) list = i + 1 == choices.size() ? tr("{} or {}", list, choices[i]) : tr("{}, {}", list, choices[i]);
        if (i == 0) list = choices[i];
    }
    expected(list, text);
}

std::span<const std::string_view> colour_names() {
    static constexpr std::array<std::string_view, 7> names{"element", "block", "warp",      "order",
                                                           "sm",      "count", "divergence"};
    return names;
}

} // namespace gridlens::command
