// What the stage says in words: above the grid, and in place of a grid that never ran.
#pragma once

#include "app/scene/detail_words.h"
#include "app/scene/stage_map.h"

namespace gridlens::view {

std::string headline_of(const Scene& scene);
std::string subline_of(const Scene& scene);
/// In its colour, and with a tick if it is good news.
InkedText shown_subline(const Scene& scene);
/// "3 blocks of 8 threads"
std::string shape_text(const Launch& launch);

/// The headline and the line under it, cut off the top of `area`.
void paint_sentences(Canvas& canvas, Rect& area, const Scene& scene, bool is_picture);
void paint_caption(Canvas& canvas, Rect line, const Scene& scene, const StageMap& map);
/// Returns the height that it took.
float paint_refusal(Canvas& canvas, Rect box, const LaunchView& view);

} // namespace gridlens::view
