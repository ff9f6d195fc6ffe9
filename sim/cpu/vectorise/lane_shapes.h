// Uniformity analysis: whether each value is the same in all lanes (uniform), has a fixed stride (affine), or varies.
#pragma once

#include "sim/compile/hook_calls.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include <optional>

namespace gridlens::cpu {

struct LaneShape {
    std::optional<std::int64_t> stride = 0; ///< Empty if the lanes differ freely.
    /// Widened from a narrower integer, so the stride holds only if that did not wrap round within the group.
    bool is_widened = false;

    bool is_uniform() const { return stride == 0; }
    bool operator==(const LaneShape&) const = default;
};

/// The hook call that checked the pointer of a load, store or atomic; null if it needed none.
ir::AccessHook* access_hook_of(const llvm::Instruction& access);
/// The pointer as the source computed it.
llvm::Value* address_of(const llvm::Instruction& access);

class LaneShapes {
public:
    /// The function must be in LCSSA form. `in_rows` if a group's threads differ only in threadIdx.x.
    LaneShapes(llvm::Function& function, bool in_rows);

    LaneShape of(const llvm::Value* value) const { return known_.lookup(value); }
    const llvm::LoopInfo& loops() const { return loops_; }

private:
    LaneShape compute(const llvm::Instruction& instruction) const;
    LaneShape of_arithmetic(const llvm::Instruction& instruction) const;
    LaneShape of_address(const llvm::GetElementPtrInst& address) const;
    LaneShape of_phi(const llvm::PHINode& phi) const;
    bool branches_together(const llvm::BasicBlock& block) const;
    bool lanes_arrive_together(const llvm::BasicBlock& block) const;

    bool in_rows_;
    llvm::DominatorTree dominators_;
    llvm::LoopInfo loops_;
    llvm::DenseMap<const llvm::Value*, LaneShape> known_;
};

} // namespace gridlens::cpu
