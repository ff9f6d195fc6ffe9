// Says what each colour and shape on the stage means.
#pragma once

#include "app/scene/scene.h"

namespace gridlens::view {

bool legend_lists(const Scene& scene, Look look);
float legend_height(const Canvas& canvas, const Scene& scene, float width);
void paint_legend(Canvas& canvas, Rect box, const Scene& scene);

} // namespace gridlens::view
