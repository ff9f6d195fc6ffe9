// The drawer's timeline, which scrolls or fits all of a run into its width.
#pragma once

#include "app/scene/timeline.h"
#include "app/ui/workspace.h"

namespace gridlens::view {

class TimelinePanel {
public:
    /// Puts its caption and its button at the right of `heading`. Returns the height that it would fill.
    float draw(Workspace& work, Rect heading, Rect box);

private:
    void lay_out(Workspace& work);
    void draw_bars(Workspace& work, Rect area, float pitch, float scale) const;

    std::weak_ptr<const Trace> laid_out_;
    float smallest_text_ = 0;
    TimelineDrawing timeline_;
    float scroll_ = 0;
    bool shows_all_ = false;
};

} // namespace gridlens::view
