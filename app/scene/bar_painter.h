// Paints the whole of a strip as bars, for the colouring by value.
#pragma once

#include "app/scene/buffer_pane.h"
#include "app/scene/stage_map.h"

namespace gridlens::view {

/// `cell_height` is that of the strips around it.
float bars_height(const BufferPane& pane, float cell_height);
/// Says so if the strip is too long for a bar to each element.
std::string bars_note(const BufferPane& pane, float width);
/// `box` is what lies under the pane's title.
void paint_bars(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, StageMap& map);

} // namespace gridlens::view
