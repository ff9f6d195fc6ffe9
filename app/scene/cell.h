// How a thread or an element looks. Every state has a shape as well as a colour.
#pragma once

#include "app/canvas/canvas.h"

namespace gridlens::view {

enum class Look : std::uint8_t {
    Absent,
    Filled,
    Guarded,
    Stopped,
    Faulted,
    Idle,
    NotRecorded,
    MaybeRead, ///< Of an input whose reads were not all recorded.
    Waiting,   ///< Playback has not reached it.
    NeverWritten,
    Contested,
};

struct Cell {
    Look look = Look::Absent;
    Colour colour;       ///< For Filled, Guarded, MaybeRead and Contested.
    bool dimmed = false; ///< It is not among those selected.
};

/// A label that does not fit legibly is left out. `label_size` of 0 suits the box.
void draw_cell(Canvas& canvas, Rect box, const Cell& cell, std::string_view label = {}, float label_size = 0);
Mosaic::Tile tile_of(const Theme& theme, const Cell& cell);

/// The ring around what is selected; thinner for what is only pointed at.
void draw_ring(Canvas& canvas, Rect box, Colour colour, bool pinned = true);

} // namespace gridlens::view
