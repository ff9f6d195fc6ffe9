// Paints the part of a grid that is in view. Zoom changes what a cell is: blocks, then threads, then marks and numbers.
#pragma once

#include "app/scene/scene.h"
#include "app/scene/stage_map.h"

namespace gridlens::view {

void paint_grid(Canvas& canvas, const Scene& scene, const GridPlace& place);
/// The part of that which marks the pinned threads.
void paint_thread_rings(Canvas& canvas, const Scene& scene, const GridPlace& place);

/// "A cell is a block", or empty where a cell is a thread.
std::string zoom_note(const GridPlace& place);

/// The first thread with a fault among those that the marker at `point` stands for.
std::optional<ThreadId> fault_near(const Scene& scene, const GridPlace& place, Point point);

} // namespace gridlens::view
