// The cost view's pages. The window and the exports paint the same ones, each cutting its room off the top of `flow`.
#pragma once

#include "app/canvas/canvas.h"
#include "app/scene/scene.h"

namespace gridlens::view {

/// What can be clicked, and where the window puts its controls.
struct CostMap {
    float controls_height = 0; ///< Asked for by the window; a picture has none.
    Rect controls;
    std::optional<ShownRequest> shown;
    std::vector<std::pair<Rect, Location>> lines;
    std::vector<std::pair<Rect, std::uint32_t>> launches;
};

std::string cost_page_name(CostPage page);

/// The scene must have a launch. `block` may be ahead of the launch's own, while a slider moves.
void paint_cost_page(Canvas& canvas, Rect& flow, const Scene& scene, CostPage page, Dim3 block, CostMap& map);
/// The launch's name, and then the page on view or all of them.
void paint_cost_picture(Canvas& canvas, Rect& flow, const Scene& scene);

// The pages, one to a file. The first three need a launch whose costs were counted.
void paint_warp_page(Canvas& canvas, Rect& flow, const Scene& scene, CostMap& map);
void paint_times_read_page(Canvas& canvas, Rect& flow, const Scene& scene);
void paint_launches_page(Canvas& canvas, Rect& flow, const Scene& scene, CostMap& map);
void paint_occupancy_page(Canvas& canvas, Rect& flow, const Scene& scene, Dim3 block, CostMap& map);

/// As on a phone, where what would stand side by side is stacked.
inline bool is_narrow(Rect flow) {
    return flow.w < 440;
}

void paint_cost_heading(Canvas& canvas, Rect& flow, const std::string& headline, const std::string& caption);

/// With the view's what-ifs.
const GpuModel& shown_gpu_model(const Scene& scene);
std::uint32_t shown_registers(const Scene& scene);

/// What a line costs a request: "4 sectors · 32 passes", or if `briefly` only the worst part. Empty if nothing.
struct LineNote {
    std::string text;
    bool is_wasteful = false;
};
LineNote line_note(const LineCost& line, bool briefly);

} // namespace gridlens::view
