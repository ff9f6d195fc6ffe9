#include "sim/cpu/lower/split_at_barriers.h"

#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"

#include <llvm/IR/Dominators.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

class Frame {
public:
    /// Adds to a block that comes before all others.
    explicit Frame(BasicBlock& entry) : builder_(&entry, entry.begin()) {
        start_ = builder_.CreateLoad(builder_.getPtrTy(),
                                     field_address(builder_, thread_context(builder_), offsetof(ThreadContext, frame)));
    }

    Value* add(std::uint64_t bytes, Align alignment) {
        const std::uint64_t offset = alignTo(size_, alignment);
        size_ = offset + bytes;
        alignment_ = std::max(alignment_, alignment);
        return field_address(builder_, start_, offset);
    }
    std::uint64_t size() const { return alignTo(size_, alignment_); }

private:
    IRBuilder<> builder_;
    Value* start_;
    std::uint64_t size_ = 0;
    Align alignment_;
};

/// A use that some call reaches without passing the definition reads what an earlier call stored.
void keep_across_calls(Instruction& value, const DominatorTree& dominators, Frame& frame) {
    SmallVector<Use*> later;
    for (Use& use : value.uses()) {
        if (!dominators.dominates(&value, use)) later.push_back(&use);
    }
    if (later.empty()) return;
    const std::uint64_t bytes = value.getDataLayout().getTypeStoreSize(value.getType());
    const Align alignment(std::min<std::uint64_t>(PowerOf2Ceil(bytes), frame_alignment));
    Value* place = frame.add(bytes, alignment);
    IRBuilder<> builder(&**value.getInsertionPointAfterDef());
    builder.CreateAlignedStore(&value, place, alignment);
    // A phi may name one block twice, and must then have one value for both.
    SmallDenseMap<Instruction*, Value*> loads;
    for (Use* use : later) {
        auto* before = cast<Instruction>(use->getUser());
        if (auto* phi = dyn_cast<PHINode>(before)) before = phi->getIncomingBlock(*use)->getTerminator();
        builder.SetInsertPoint(before);
        Value*& load = loads[before];
        if (load == nullptr) load = builder.CreateAlignedLoad(value.getType(), place, alignment);
        use->set(load);
    }
}

} // namespace

std::uint64_t split_at_barriers(Function& function) {
    BasicBlock* start = &function.getEntryBlock();
    IRBuilder<> builder(BasicBlock::Create(function.getContext(), "", &function, start));
    Value* next_point = field_address(builder, thread_context(builder), offsetof(ThreadContext, point));
    Value* this_point = builder.CreateLoad(builder.getInt32Ty(), next_point);
    builder.CreateStore(builder.getInt32(0), next_point);
    SwitchInst* dispatch = builder.CreateSwitch(this_point, start);
    Frame frame(*dispatch->getParent());
    for (AllocaInst* local : ir::instructions_of<AllocaInst>(function)) {
        local->replaceAllUsesWith(frame.add(*local->getAllocationSize(local->getDataLayout()), local->getAlign()));
        local->eraseFromParent();
    }
    for (CallInst* pause : ir::instructions_of<CallInst>(function)) {
        if (ir::callee_name(pause) != pause_marker) continue;
        BasicBlock* before = pause->getParent();
        ConstantInt* point = builder.getInt32(dispatch->getNumCases() + 1);
        dispatch->addCase(point, before->splitBasicBlock(pause));
        pause->eraseFromParent();
        before->getTerminator()->eraseFromParent();
        builder.SetInsertPoint(before);
        builder.CreateStore(point, next_point);
        builder.CreateRetVoid();
    }
    const DominatorTree dominators(function);
    for (Instruction* value : ir::instructions_of(function)) keep_across_calls(*value, dominators, frame);
    return frame.size();
}

} // namespace gridlens::cpu
