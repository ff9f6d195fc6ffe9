// Uniformity analysis: whether each value is the same in all lanes (uniform), has a fixed stride (affine), or varies.
#pragma once

#include "sim/compile/hook_calls.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include <array>
#include <optional>

namespace gridlens::cpu {

struct LaneShape {
    std::optional<std::int64_t> stride = 0; ///< Empty if the lanes differ freely.
    /// Widened from a narrower integer, so the stride holds only if that did not wrap round within the group.
    bool is_widened = false;
    bool has_gap = false; ///< Between the rows of the group; see GroupShape. Only the running code knows its size.

    bool is_uniform() const { return stride == 0 && !has_gap; }
    bool operator==(const LaneShape&) const = default;
};

/// The hook call that checked the pointer of a load, store or atomic; null if it needed none.
ir::AccessHook* access_hook_of(const llvm::Instruction& access);
/// The pointer as the source computed it.
llvm::Value* address_of(const llvm::Instruction& access);

/// A GEP's offset from its pointer: each index that is no constant, with its scale in bytes.
using ScaledIndices = llvm::MapVector<llvm::Value*, llvm::APInt>;
std::optional<ScaledIndices> scaled_indices(const llvm::GetElementPtrInst& address);

class LaneShapes {
public:
    /// The function must be in LCSSA form. `position` has the shapes of threadIdx.x, y and z.
    LaneShapes(llvm::Function& function, const std::array<LaneShape, 3>& position);

    LaneShape of(const llvm::Value* value) const { return known_.lookup(value); }
    const llvm::LoopInfo& loops() const { return loops_; }
    const llvm::DominatorTree& dominators() const { return dominators_; }
    /// Whether all the lanes that run the block came to it by one edge, at one time.
    bool lanes_arrive_together(const llvm::BasicBlock& block) const;

private:
    LaneShape compute(const llvm::Instruction& instruction) const;
    LaneShape of_arithmetic(const llvm::Instruction& instruction) const;
    LaneShape of_address(const llvm::GetElementPtrInst& address) const;
    LaneShape of_phi(const llvm::PHINode& phi) const;
    bool branches_together(const llvm::BasicBlock& block) const;

    std::array<LaneShape, 3> position_;
    llvm::DominatorTree dominators_;
    llvm::LoopInfo loops_;
    llvm::DenseMap<const llvm::Value*, LaneShape> known_;
};

} // namespace gridlens::cpu
