// Paints a pane's barrier rows, with arrows between them and the lanes that were active beside each.
#pragma once

#include "app/scene/buffer_pane.h"
#include "app/scene/stage_map.h"

namespace gridlens::view {

/// `cell_height` is that of the strips around it.
float barrier_rows_height(const BarrierRows& rows, float cell_height);
/// `box` is what lies under the pane's title.
void paint_barrier_rows(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, StageMap& map);

} // namespace gridlens::view
