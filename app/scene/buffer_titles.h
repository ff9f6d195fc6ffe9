// What every way of drawing a buffer has around its cells: a title, a pager, index ticks and the selection's rings.
#pragma once

#include "app/scene/buffer_pane.h"
#include "app/scene/stage_map.h"

namespace gridlens::view {

inline constexpr float pane_title_height = 26, index_line_height = 21;
inline constexpr Font index_font{Face::Code, 11.5}, value_font{Face::Code, 13};

/// Returns what is left of the line.
Rect paint_title(Canvas& canvas, Rect line, const BufferPane& pane, const std::string& description);
/// "‹ at barrier 2 ›", cut off the left of `line`.
void paint_pager(Canvas& canvas, Rect& line, const BufferPane& pane, StageMap& map);
void paint_element_rings(Canvas& canvas, const Scene& scene, const BufferPlace& place);

/// The least round number of cells that leaves `room` between two ticks.
std::uint64_t tick_step(double pitch, float room);
/// Under a strip, at round indices.
void paint_index_ticks(Canvas& canvas, const BufferPlace& place, float middle);

/// Of the longest value, in `value_font`.
float value_width(const Canvas& canvas, const BufferPane& pane);

} // namespace gridlens::view
