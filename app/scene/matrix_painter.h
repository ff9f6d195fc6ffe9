// Paints a buffer that has a shape: a matrix with axes, an image with channels, or a volume slice by slice.
#pragma once

#include "app/scene/buffer_pane.h"
#include "app/scene/stage_map.h"

namespace gridlens::view {

/// `box` includes the title and the axes.
Viewport matrix_viewport(const BufferPane& pane, const Buffer& buffer, Rect box, const Camera& camera);
void paint_matrix(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, const BufferRow& row,
                  StageMap& map);

} // namespace gridlens::view
