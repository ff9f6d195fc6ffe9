// What the threads' colours mean.
#pragma once

#include <cstdint>

namespace gridlens {

/// In the order of `colour_names()`.
enum class ColourMode : std::uint8_t { Element, Block, Warp, StartOrder, Sm, ElementCount, Divergence };

} // namespace gridlens
