// The picture of a launch: its sentence, grid, buffers and legend. The window and the exports paint the same one.
#pragma once

#include "app/scene/scene.h"
#include "app/scene/stage_map.h"

namespace gridlens::view {

struct StageOptions {
    float toolbar_width = 0;   ///< Left free beside the caption, for the window's buttons.
    bool is_picture = false;   ///< Name the launch, and put the legend right under the rest.
    bool has_sentences = true; ///< False where the caller shows the headline and the verdict itself.
};

/// The scene must have a launch.
StageMap paint_stage(Canvas& canvas, Rect area, const Scene& scene, const StageOptions& options);

/// Only the rings and links of what is pinned, to lie over a stage that was painted without them.
void paint_pinned(Canvas& canvas, const Scene& scene, const StageMap& map);

/// The stage alone on its background.
struct StagePicture {
    DisplayList list;
    Colour background;
    float width = 0, height = 0;
};

/// A `height` of 0 suits the content.
StagePicture paint_picture(Fonts& fonts, const Theme& theme, const Scene& scene, float width, float height = 0);

} // namespace gridlens::view
