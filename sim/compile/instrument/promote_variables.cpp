// Moves local variables into registers, so that the later passes can see where each value comes from.
#include "sim/compile/device_operations.h"
#include "sim/compile/instrument/accesses.h"
#include "sim/compile/instrument/add_probes.h"
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/jit.h"

#include <llvm/ADT/StringMap.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// A variable that was never set reads as zero. Left undefined, it would let the optimiser delete the code around it.
void zero_undefined_values(Function& function) {
    for (Instruction& instruction : instructions(function)) {
        for (Use& operand : instruction.operands()) {
            if (isa<UndefValue>(operand)) operand = Constant::getNullValue(operand->getType());
        }
    }
}

/// So does one that stays in memory, where it would hold what the thread before left.
void zero_local_variables(Function& function) {
    for (AllocaInst* local : instructions_of<AllocaInst>(function)) {
        if (!local->isStaticAlloca() || variable_at(*local) == nullptr || is_set_whole(*local)) continue;
        IRBuilder<> builder(local->getNextNode());
        builder.SetCurrentDebugLocation({});
        builder.CreateMemSet(local, builder.getInt8(0), *local->getAllocationSize(function.getDataLayout()),
                             local->getAlign());
    }
}

/// Reads each built-in variable once, at the entry, so that two mentions of threadIdx.x are one value.
void hoist_built_ins(Function& function) {
    StringMap<CallInst*> first;
    for (CallInst* call : instructions_of<CallInst>(function)) {
        if (!operation_of(call).is_geometry()) continue;
        if (const auto [known, is_new] = first.try_emplace(callee_name(call), call); is_new) {
            if (Instruction* entry = &function.getEntryBlock().front(); entry != call) call->moveBefore(entry);
        } else {
            call->replaceAllUsesWith(known->second);
            call->eraseFromParent();
        }
    }
}

} // namespace

void promote_variables(Preparation& preparation) {
    // SROA deletes an access that it sees is out of bounds, unless the variable's address escapes.
    constexpr const char* escape = "__gl_escape";
    run_passes(preparation.module, "function(mem2reg)", nullptr);
    add_probes(preparation);
    for (Function& function : preparation.module) {
        for (Value* local : overrun_locals(function)) {
            IRBuilder<> builder(cast<AllocaInst>(local)->getNextNode());
            call_named(builder, escape, builder.getVoidTy(), {local});
        }
    }
    run_passes(preparation.module, "function(sroa<preserve-cfg>)", nullptr);
    erase_calls(preparation.module, escape);

    for (Function& function : preparation.module) {
        for (AllocaInst* local : instructions_of<AllocaInst>(function))
            local->setAlignment(std::max(local->getAlign(), widest_access));
        zero_undefined_values(function);
        zero_local_variables(function);
        hoist_built_ins(function);
    }
}

} // namespace gridlens::ir
