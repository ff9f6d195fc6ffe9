#include "sim/cpu/lower/lower_for_cpu.h"

#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/device/hooks.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

/// Shared memory belongs to the block, and a variable is wherever the runtime placed it.
void relocate_globals(Module& module, const DevicePlan& plan) {
    for (std::size_t number = 0; number < plan.origins.size(); ++number) {
        const Origin& origin = plan.origins[number];
        GlobalVariable* global = module.getNamedGlobal(origin.symbol);
        if (global == nullptr || origin.kind == OriginKind::ReadOnly) continue;
        ir::replace_global_uses(*global, [&](IRBuilder<>& builder) {
            if (origin.kind != OriginKind::Variable) {
                return field_address(builder, block_field(builder, builder.getPtrTy(), offsetof(BlockContext, shared)),
                                     origin.offset);
            }
            Value* addresses = block_field(builder, builder.getPtrTy(), offsetof(BlockContext, addresses));
            return fixed_field(builder, builder.getPtrTy(), addresses, number * sizeof(std::uint64_t));
        });
        global->removeDeadConstantUsers();
        if (origin.kind != OriginKind::Variable && global->use_empty()) global->eraseFromParent();
    }
}

/// Lets a thread in an endless loop be stopped.
void poll_in_loops(Function& function) {
    SmallVector<std::pair<const BasicBlock*, const BasicBlock*>> back_edges;
    FindFunctionBackedges(function, back_edges);
    for (const auto& edge : back_edges) {
        Instruction* last = const_cast<BasicBlock*>(edge.first)->getTerminator();
        IRBuilder<> builder(last);
        Value* place = field_address(builder, thread_context(builder), offsetof(ThreadContext, fuel));
        Value* fuel = builder.CreateSub(builder.CreateLoad(builder.getInt32Ty(), place), builder.getInt32(1));
        builder.CreateStore(fuel, place);
        builder.SetInsertPoint(SplitBlockAndInsertIfThen(
            builder.CreateIsNeg(fuel), last, false, MDBuilder(function.getContext()).createUnlikelyBranchWeights()));
        ir::call_named(builder, cpu_hooks::poll, builder.getVoidTy(), {thread_context(builder)});
    }
}

void finish(Module& module) {
    for (Function& function : module) {
        if (function.isDeclaration()) continue;
        replace_gpu_calls(function);
        poll_in_loops(function);
        if (function.hasLocalLinkage()) {
            IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
            ir::call_named(builder, cpu_hooks::enter, builder.getVoidTy(), {thread_context(builder)});
        }
    }
    ir::erase_calls(module, hooks::mark);
    ir::erase_calls(module, hooks::print);
    export_static_data(module);
}

ir::OwnedModule load(const DevicePlan& plan) {
    ir::OwnedModule owned(plan.bitcode);
    relocate_globals(*owned.module, plan);
    for (Function& function : *owned.module) keep_gpu_arithmetic(function);
    return owned;
}

} // namespace

void export_static_data(Module& module) {
    IRBuilder<> builder(module.getContext());
    StructType* entry = StructType::get(builder.getPtrTy(), builder.getInt64Ty());
    SmallVector<Constant*> entries;
    const auto add = [&](Constant* address, std::uint64_t size) {
        entries.push_back(
            ConstantStruct::get(entry, {ConstantExpr::getPointerBitCastOrAddrSpaceCast(address, builder.getPtrTy()),
                                        builder.getInt64(size)}));
    };
    for (GlobalVariable& global : module.globals()) {
        if (global.isConstant() && !global.use_empty())
            add(&global, module.getDataLayout().getTypeAllocSize(global.getValueType()));
        global.setConstant(false); // Nothing keeps a kernel from writing to a literal, and that must not crash.
    }
    for (Function& function : module) {
        if (function.hasAddressTaken()) add(&function, 0);
    }
    entries.push_back(Constant::getNullValue(entry));
    ArrayType* type = ArrayType::get(entry, entries.size());
    cast<GlobalVariable>(module.getOrInsertGlobal(static_data_symbol, type))
        ->setInitializer(ConstantArray::get(type, entries));
}

ir::OwnedModule lower_for_stories(const DevicePlan& plan) {
    ir::OwnedModule owned = load(plan);
    finish(*owned.module);
    return owned;
}

ir::OwnedModule isolate_kernel(const DevicePlan& plan, std::uint32_t kernel) {
    ir::OwnedModule owned = load(plan);
    Module& module = *owned.module;
    for (GlobalValue& value : module.global_values()) {
        if (!value.isDeclaration() && value.getName() != plan.kernels[kernel].body)
            value.setLinkage(GlobalValue::InternalLinkage);
    }
    for (const char* hook : {hooks::assign, hooks::compare, hooks::after_atomic}) ir::erase_calls(module, hook);
    ir::run_passes(module, "globaldce", nullptr);
    return owned;
}

ir::OwnedModule lower_for_speed(const DevicePlan& plan, std::uint32_t kernel) {
    ir::OwnedModule owned = isolate_kernel(plan, kernel);
    finish(*owned.module);
    return owned;
}

} // namespace gridlens::cpu
