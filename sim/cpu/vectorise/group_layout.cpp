#include "sim/cpu/vectorise/group_layout.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/ir_tools.h"

#include <numeric>

namespace gridlens::cpu {
using namespace llvm;

namespace {

/// Groups that stay within a row of the block have consecutive threadIdx.x, and so mostly consecutive addresses.
GroupLayout in_one_row(Dim3 block, std::uint32_t fewest, std::uint32_t most) {
    constexpr std::array<LaneShape, 3> along_x{{{1}, {0}, {0}}},
        anywhere{{{std::nullopt}, {std::nullopt}, {std::nullopt}}};
    const bool is_one_row = block.x == block.count();
    for (std::uint32_t lanes = most; lanes >= fewest; lanes /= 2) {
        if (block.x % lanes == 0 || (is_one_row && block.x > lanes / 2)) return {{lanes}, along_x};
    }
    return {{block.count() > 16 ? 32U : 16U}, is_one_row ? along_x : anywhere};
}

std::ptrdiff_t scattered_accesses(Function& thread, const GroupLayout& layout) {
    const LaneShapes shapes(thread, layout.position);
    return count_if(ir::instructions_of<ir::AccessHook>(thread),
                    [&](const ir::AccessHook* hook) { return !shapes.of(hook->address()).stride; });
}

} // namespace

bool calls_warp_function(Function& thread, std::optional<WarpOperation> which) {
    return any_of(instructions(thread), [&](const Instruction& instruction) {
        const ir::DeviceOperation& operation = ir::operation_of(&instruction);
        return operation.kind == ir::OperationKind::Warp && operation.warp == which.value_or(operation.warp);
    });
}

GroupLayout choose_layout(Function& thread, Dim3 block, bool counts_costs) {
    // Warp functions need whole warps in a group, and the proof follows __syncwarp only if a group is one warp.
    const std::uint32_t most = calls_warp_function(thread, WarpOperation::Sync) ? warp_size : most_lanes;
    const std::uint32_t fewest = calls_warp_function(thread) ? warp_size : 16;
    const GroupLayout single = in_one_row(block, fewest, most);

    // A check costs about as much for several short rows as for one. Costs are counted fastest for warps with no gap.
    constexpr std::uint32_t shortest_row = 8;
    if (block.x < shortest_row || most % block.x != 0 || (counts_costs && block.x >= warp_size)) return single;
    const GroupLayout several{{block.x, std::gcd(most / block.x, block.y)},
                              {{{.stride = 1, .has_gap = true}, {.has_gap = true}, {}}}};
    if (several.shape.rows == 1 || several.shape.lanes() < fewest) return single;
    // A row that is clamped or looked up is evenly spaced only by itself.
    return scattered_accesses(thread, several) <= scattered_accesses(thread, single) ? several : single;
}

} // namespace gridlens::cpu
