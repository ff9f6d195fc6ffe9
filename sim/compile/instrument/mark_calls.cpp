// Gives a site to every barrier, warp operation, fence, printf, malloc, free and assert, and notes calls that leave the
// module.
#include "sim/compile/device_operations.h"
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/ptx/inline_ptx.h"
#include "sim/text/words.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

void note_call(Preparation& preparation, const CallInst& call, KernelPlan& kernel) {
    DevicePlan& plan = preparation.plan;
    const StringRef name = callee_name(&call);
    plan.has_function_pointers |= call.isIndirectCall();
    kernel.uses_heap |= operation_of(&call).uses_heap();
    if (const StringRef unknown = untranslated_instruction(call); !unknown.empty() && !kernel.gpu_only) {
        kernel.gpu_only = {Severity::Error, preparation.location_of(call),
                           tr("the simulator does not support `{}` in inline PTX", unknown.str())};
    }
    if (!name.empty() && call.getCalledFunction()->isDeclaration() && !name.starts_with(hooks::prefix) &&
        none_of(plan.external_functions, [&](const auto& known) { return known.first == name; })) {
        plan.external_functions.emplace_back(name.str(), preparation.location_of(call));
    }
}

} // namespace

void mark_calls(Preparation& preparation) {
    for (Function& function : preparation.module) {
        KernelPlan& plan = preparation.plan_of(function);
        for (Instruction* instruction : instructions_of(function)) {
            if (const auto* call = dyn_cast<CallInst>(instruction)) note_call(preparation, *call, plan);
            const auto kind = operation_of(instruction).site_kind();
            if (!kind) continue;
            plan.has_fence |= kind == SiteKind::Fence;
            IRBuilder<> builder(instruction);
            call_named(builder, kind == SiteKind::Print ? hooks::print : hooks::mark, builder.getVoidTy(),
                       {builder.getInt32(preparation.add_site(*instruction, {.kind = *kind}))});
        }
    }
    for (std::size_t number = 0; number < preparation.plan.kernels.size(); ++number) {
        KernelPlan& plan = preparation.plan.kernels[number];
        plan.has_fence |= plan.has_calls && preparation.out_of_line.has_fence;
        plan.uses_heap |= plan.has_calls && preparation.out_of_line.uses_heap;
        if (plan.has_calls && !plan.gpu_only) plan.gpu_only = preparation.out_of_line.gpu_only;
        preparation.interface.kernels[number].uses_heap = plan.uses_heap;
    }
}

} // namespace gridlens::ir
