// Finds the loops in a timeline, so that thousands of like rounds are drawn as a few and a count.
#pragma once

#include "sim/trace/trace.h"

#include <span>

namespace gridlens::view {

/// One step, or the steps from `first` up to `end` that are left out.
struct TimelinePiece {
    std::size_t first = 0, end = 0;
    std::uint64_t rounds = 0; ///< Of a loop, left out here; 0 for a step.
};

/// A long run of rounds with the same lines and streams keeps its first two and its last.
std::vector<TimelinePiece> fold_loops(std::span<const TimelineStep> steps);

} // namespace gridlens::view
