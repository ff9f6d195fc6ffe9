// The pictures of a page. A view has steps to play and targets to select, each with a frame for every width.
#pragma once

#include "app/page/page_text.h"

namespace gridlens::view {

/// The layouts for a phone and for anything wider. The browser scales the nearer one a little.
inline constexpr std::array page_widths{352.0F, 680.0F};
/// Room for the rings around cells at the edge.
inline constexpr float page_margin = 6;

/// Grid and buffers, of one run or of two. It leaves out what it must to keep FrameStore::spent near `ceiling`.
/// It tells of at most `most_told` threads, and as many elements.
Json stage_view(FrameStore& store, Scene& scene, std::size_t ceiling, std::size_t most_told);

/// One page of the cost view. On the first, each line with an access is a target.
Json cost_view(FrameStore& store, Scene& scene, CostPage page, std::size_t ceiling);

/// Null for a run with no timeline.
Json timeline_view(FrameStore& store, const Trace& trace);

} // namespace gridlens::view
