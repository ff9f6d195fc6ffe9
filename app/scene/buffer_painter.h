// Paints a buffer as a strip of values, under an overview if it is long; or as bars, or barrier rows.
#pragma once

#include "app/scene/buffer_pane.h"
#include "app/scene/stage_map.h"

namespace gridlens::view {

float strip_height(const BufferPane& pane, float cell_height);
/// Strips of one length line up if they are given the same `label_width` and `cell_width`.
float label_width(const Canvas& canvas, const BufferPane& pane);

struct StripStyle {
    float cell_height = 40, label_width = 0, value_width = 0;
};

void paint_strip(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, StripStyle style, StageMap& map);

} // namespace gridlens::view
