#include "sim/cpu/lower/replay_passes.h"

#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/lower/count_hook.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridlens::cpu {
using namespace llvm;

void drop_records(Function& function) {
    for (ir::HookCall* hook : ir::instructions_of<ir::HookCall>(function)) {
        if (const auto* guard = dyn_cast<ir::GuardHook>(hook)) hook->replaceAllUsesWith(guard->outcome());
        if (isa<ir::GuardHook, ir::StepHook, CountHook>(hook)) hook->eraseFromParent();
    }
}

void add_shortcuts(Function& function) {
    for (ir::AccessHook* hook : ir::instructions_of<ir::AccessHook>(function)) {
        IRBuilder<> builder(hook);
        Type* word = builder.getInt64Ty();
        Value* shortcuts = block_field(builder, builder.getPtrTy(), offsetof(BlockContext, shortcuts));
        const auto* origin = dyn_cast<ConstantInt>(hook->origin());
        Value* distance = origin != nullptr
                              ? fixed_field(builder, word, shortcuts, origin->getZExtValue() * sizeof no_shortcut)
                              : builder.CreateLoad(word, builder.CreateGEP(word, shortcuts, hook->origin()));
        Value* direct = builder.CreatePtrAdd(hook->address(), distance);
        BasicBlock* before = hook->getParent();
        Instruction* checked =
            SplitBlockAndInsertIfThen(builder.CreateICmpEQ(distance, builder.getInt64(no_shortcut)), hook, false,
                                      MDBuilder(function.getContext()).createUnlikelyBranchWeights());
        PHINode* place = PHINode::Create(hook->getType(), 2, "", hook->getIterator());
        hook->replaceAllUsesWith(place);
        hook->moveBefore(checked);
        place->addIncoming(direct, before);
        place->addIncoming(hook, hook->getParent());
    }
}

} // namespace gridlens::cpu
