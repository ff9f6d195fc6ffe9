// A buffer's shape, whichever gridlens recorded it.
#pragma once

#include "sim/trace/launch.h"

#include <span>

namespace gridlens {

inline constexpr std::size_t most_sides = 6;

/// The outermost first; one side for a strip. The last row may be short, so the product can pass the length.
std::vector<std::uint64_t> sides_of(const Buffer& buffer);

/// `inner` is every side but the outermost, which follows from the length. Sides that do not fit leave a strip.
/// A last side of 4 or less, under two others, is taken as a pixel's channels unless `may_have_channels` is false.
void set_shape(Buffer& buffer, std::span<const std::uint64_t> inner, bool may_have_channels = true);

/// The element at one subscript for each side, or at a single flat one. Empty if there is no such element.
std::optional<std::uint64_t> element_with(const Buffer& buffer, std::span<const std::uint64_t> subscripts);
std::vector<std::uint64_t> subscripts_of(const Buffer& buffer, std::uint64_t element);

} // namespace gridlens
