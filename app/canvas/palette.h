// Every colour that gridlens draws with.
#pragma once

#include <cstdint>

namespace gridlens::view {

struct Colour {
    std::uint8_t r = 0, g = 0, b = 0, a = 0;
    bool operator==(const Colour&) const = default;
};

struct Theme {
    Colour background, panel, control, control_hover, border;
    Colour text, muted;
    Colour accent, on_accent, accent_soft;
    Colour good, warning, fault, fault_soft;
    Colour idle;
    Colour keyword, built_in, literal, comment;
};

const Theme& theme_of(bool light);

/// Viridis, less its darkest fifth, for `fraction` from 0 to 1.
Colour ramp(double fraction);
/// Okabe-Ito, repeating, without the two oranges that stand for faults and warnings.
Colour category(std::uint64_t number);

Colour mix(Colour from, Colour to, float share);
Colour with_alpha(Colour colour, float alpha);
/// WCAG's ratio, from 1 to 21.
double contrast(Colour one, Colour other);
/// Black or white, whichever reads better on `fill`.
Colour ink_on(Colour fill);

} // namespace gridlens::view
