// Chooses which threads of a block make a group.
#pragma once

#include "sim/cpu/vectorise/group_context.h"
#include "sim/cpu/vectorise/lane_shapes.h"

namespace gridlens::cpu {

struct GroupLayout {
    GroupShape shape;
    std::array<LaneShape, 3> position; ///< Of threadIdx.x, y and z.
};

bool calls_warp_function(llvm::Function& thread, std::optional<WarpOperation> which = {});

/// The function must be in LCSSA form.
GroupLayout choose_layout(llvm::Function& thread, Dim3 block, bool counts_costs);

} // namespace gridlens::cpu
