#include "app/canvas/palette.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gridlens::view {
namespace {

constexpr Colour rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8), static_cast<std::uint8_t>(hex),
            255};
}

constexpr Theme dark_theme{.background = rgb(0x14171c),
                           .panel = rgb(0x1c2027),
                           .control = rgb(0x282d37),
                           .control_hover = rgb(0x353c49),
                           .border = rgb(0x39404d),
                           .text = rgb(0xe8eaee),
                           .muted = rgb(0x9da5b3),
                           .accent = rgb(0x56b4e9),
                           .on_accent = rgb(0x0d1620),
                           .accent_soft = rgb(0x243a4c),
                           .good = rgb(0x3ecfa0),
                           .warning = rgb(0xf0b030),
                           .fault = rgb(0xff8540),
                           .fault_soft = rgb(0x42220f),
                           .idle = rgb(0x2d333d),
                           .keyword = rgb(0x6cbcec),
                           .built_in = rgb(0x5fd4ae),
                           .literal = rgb(0xe3c878),
                           .comment = rgb(0x929baa)};

constexpr Theme light_theme{.background = rgb(0xffffff),
                            .panel = rgb(0xf2f4f7),
                            .control = rgb(0xe0e4ea),
                            .control_hover = rgb(0xd0d6df),
                            .border = rgb(0xbfc6d1),
                            .text = rgb(0x14181f),
                            .muted = rgb(0x4d5665),
                            .accent = rgb(0x0061a0),
                            .on_accent = rgb(0xffffff),
                            .accent_soft = rgb(0xd5e8f6),
                            .good = rgb(0x006b4d),
                            .warning = rgb(0x855600),
                            .fault = rgb(0xb03f00),
                            .fault_soft = rgb(0xffe6d5),
                            .idle = rgb(0xd9dde4),
                            .keyword = rgb(0x005a96),
                            .built_in = rgb(0x00664a),
                            .literal = rgb(0x7d4c00),
                            .comment = rgb(0x56606f)};

double luminance(Colour colour) {
    static const std::array<double, 256> linear = [] {
        std::array<double, 256> table{};
        for (std::size_t level = 0; level < table.size(); ++level) {
            const double value = static_cast<double>(level) / 255;
            table[level] = value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
        }
        return table;
    }();
    return 0.2126 * linear[colour.r] + 0.7152 * linear[colour.g] + 0.0722 * linear[colour.b];
}

} // namespace

const Theme& theme_of(bool light) {
    return light ? light_theme : dark_theme;
}

Colour mix(Colour from, Colour to, float share) {
    const auto blend = [share](std::uint8_t one, std::uint8_t other) {
        const int weight = static_cast<int>(share * 256);
        return static_cast<std::uint8_t>((one * (256 - weight) + other * weight) >> 8);
    };
    return {blend(from.r, to.r), blend(from.g, to.g), blend(from.b, to.b), blend(from.a, to.a)};
}

Colour with_alpha(Colour colour, float alpha) {
    colour.a = static_cast<std::uint8_t>(alpha * 255);
    return colour;
}

Colour ramp(double fraction) {
    static constexpr std::array stops{rgb(0x414487), rgb(0x355f8d), rgb(0x2a788e), rgb(0x21918c), rgb(0x22a884),
                                      rgb(0x44bf70), rgb(0x7ad151), rgb(0xbddf26), rgb(0xfde725)};
    const double place = (fraction > 0 ? std::min(fraction, 1.0) : 0) * (stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return mix(stops[stop], stops[stop + 1], static_cast<float>(place - static_cast<double>(stop)));
}

Colour category(std::uint64_t number) {
    static constexpr std::array colours{rgb(0x56b4e9), rgb(0x009e73), rgb(0xf0e442), rgb(0x0072b2), rgb(0xcc79a7)};
    return colours[number % colours.size()];
}

double contrast(Colour one, Colour other) {
    const double first = luminance(one) + 0.05, second = luminance(other) + 0.05;
    return std::max(first, second) / std::min(first, second);
}

Colour ink_on(Colour fill) {
    return luminance(fill) > 0.179 ? rgb(0x000000) : rgb(0xffffff);
}

} // namespace gridlens::view
