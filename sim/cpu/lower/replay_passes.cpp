#include "sim/cpu/lower/replay_passes.h"

#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/lower/count_hook.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

Value* distance_to_storage(IRBuilder<>& builder, ir::AccessHook& hook) {
    Type* word = builder.getInt64Ty();
    Value* shortcuts = block_field(builder, builder.getPtrTy(), offsetof(BlockContext, shortcuts));
    const auto* origin = dyn_cast<ConstantInt>(hook.origin());
    return origin != nullptr ? fixed_field(builder, word, shortcuts, origin->getZExtValue() * sizeof no_shortcut)
                             : builder.CreateLoad(word, builder.CreateGEP(word, shortcuts, hook.origin()));
}

} // namespace

void drop_records(Function& function) {
    for (ir::HookCall* hook : ir::instructions_of<ir::HookCall>(function)) {
        if (const auto* guard = dyn_cast<ir::GuardHook>(hook)) hook->replaceAllUsesWith(guard->outcome());
        if (isa<ir::GuardHook, ir::StepHook, CountHook>(hook)) hook->eraseFromParent();
    }
}

void add_shortcuts(Function& function) {
    for (ir::AccessHook* hook : ir::instructions_of<ir::AccessHook>(function)) {
        IRBuilder<> builder(hook);
        Value* distance = distance_to_storage(builder, *hook);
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

void take_shortcuts(Function& function, const DevicePlan& plan) {
    for (ir::AccessHook* hook : ir::instructions_of<ir::AccessHook>(function)) {
        IRBuilder<> builder(hook);
        const auto* origin = dyn_cast<ConstantInt>(hook->origin());
        const bool is_in_place = origin != nullptr && origin->getZExtValue() < plan.origins.size() &&
                                 is_shared(plan.origins[origin->getZExtValue()].kind);
        hook->replaceAllUsesWith(
            is_in_place ? hook->address() : builder.CreatePtrAdd(hook->address(), distance_to_storage(builder, *hook)));
        hook->eraseFromParent();
    }
}

void fix_block_size(Function& function, Dim3 block) {
    for (CallInst* call : ir::instructions_of<CallInst>(function)) {
        const ir::DeviceOperation& operation = ir::operation_of(call);
        if (operation.built_in != ir::BuiltIn::BlockSize) continue;
        call->replaceAllUsesWith(
            ConstantInt::get(call->getType(), std::array{block.x, block.y, block.z}.at(operation.axis)));
        call->eraseFromParent();
    }
}

void return_when_told(Function& function) {
    for (CallInst* poll : ir::instructions_of<CallInst>(function)) {
        if (ir::callee_name(poll) != cpu_hooks::poll) continue;
        Instruction* next = poll->getNextNode();
        IRBuilder<> builder(next);
        Value* fuel = builder.CreateLoad(
            builder.getInt32Ty(), field_address(builder, thread_context(builder), offsetof(ThreadContext, fuel)));
        ReplaceInstWithInst(SplitBlockAndInsertIfThen(builder.CreateIsNeg(fuel), next, true),
                            ReturnInst::Create(function.getContext()));
    }
}

} // namespace gridlens::cpu
