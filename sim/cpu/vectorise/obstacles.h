// Finds what keeps a kernel from being vectorised.
#pragma once

#include "sim/cpu/vectorise/lane_shapes.h"
#include "sim/cpu/vectorise/vectorise.h"

namespace gridlens::cpu {

/// For a kernel whose plan notes calls or the heap: the first of those.
Decline find_planned_obstacle(llvm::Function& thread);
/// For a kernel that is ready to be widened. Empty if it can be.
std::optional<Decline> find_obstacle(const llvm::Function& thread, const LaneShapes& shapes);

} // namespace gridlens::cpu
