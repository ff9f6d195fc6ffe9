// How a thread or an element looks. Every state has a shape as well as a colour.
#pragma once

#include "app/canvas/canvas.h"

#include <optional>

namespace gridlens::view {

enum class Look : std::uint8_t {
    Absent,
    Filled,
    Guarded,
    Stopped,
    Faulted,
    Idle,
    NotRecorded,
    Helper,    ///< A thread that worked, and has no element.
    Read,      ///< An element that was only read, among others that were written.
    MaybeRead, ///< An element that was not written, in a buffer whose reads were not all recorded.
    Waiting,   ///< Playback has not reached it.
    NeverWritten,
    Contested,
    Unread, ///< An element that was written, and that no thread read afterwards.
};

struct Cell {
    Look look = Look::Absent;
    Colour colour;       ///< For Filled, Guarded, Read, MaybeRead, Contested and Unread.
    bool dimmed = false; ///< It is not among those selected.
};

/// For what was active, and has no colour of its own.
inline constexpr Colour neutral_colour{138, 148, 166, 255};

/// The ramp, made lighter along a matrix's row so that columns differ too. `across` is from 0 to 1.
Colour element_ramp(double place, std::optional<double> across);
/// From dark to light, for `place` from 0 to 1.
Colour value_grey(double place);

/// A label that does not fit legibly is left out. `label_size` of 0 suits the box.
void draw_cell(Canvas& canvas, Rect box, const Cell& cell, std::string_view label = {}, float label_size = 0);
Mosaic::Tile tile_of(const Theme& theme, const Cell& cell);

/// The ring around what is selected; thinner for what is only pointed at.
void draw_ring(Canvas& canvas, Rect box, Colour colour, bool pinned = true);

} // namespace gridlens::view
