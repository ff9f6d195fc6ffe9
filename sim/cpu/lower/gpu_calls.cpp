// Replaces the device operations that only a GPU has instructions for.
#include "sim/compile/device_operations.h"
#include "sim/compile/hook_calls.h"
#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/lower/lower_for_cpu.h"
#include "sim/device/hooks.h"

namespace gridlens::cpu {
using namespace llvm;

bool is_replaced_on_cpu(std::string_view name) {
    const ir::DeviceOperation& operation = ir::operation_named(name);
    if (operation.kind == ir::OperationKind::None) return name.starts_with("llvm.");
    return !operation.gpu_only && operation.kind != ir::OperationKind::Maths;
}

namespace {

Value* call_hook(IRBuilder<>& builder, const char* name, Type* result, ArrayRef<Value*> arguments) {
    SmallVector<Value*> all{thread_context(builder)};
    append_range(all, arguments);
    return ir::call_named(builder, name, result, all);
}

Value* site_argument(IRBuilder<>& builder, const Instruction& operation) {
    return builder.getInt32(ir::marked_site(operation));
}

Value* read_built_in(IRBuilder<>& builder, const ir::DeviceOperation& operation, Type* type) {
    using ir::BuiltIn;
    const BuiltIn which = operation.built_in;
    if (operation.is_geometry()) return read_geometry(builder, operation);
    if (which == BuiltIn::Clock)
        return builder.CreateTrunc(call_hook(builder, cpu_hooks::clock, builder.getInt64Ty(), {}), type);
    if (which == BuiltIn::WarpSize) return builder.getInt32(warp_size);
    if (which == BuiltIn::Other) return Constant::getNullValue(type);
    Value* flat = fixed_field(builder, builder.getInt32Ty(), thread_context(builder), offsetof(ThreadContext, flat));
    return read_lane_register(builder, which, flat);
}

Value* call_warp(IRBuilder<>& builder, CallInst& call, WarpOperation operation) {
    const auto argument = [&](unsigned index) {
        return index < call.arg_size() ? call.getArgOperand(index) : builder.getInt32(0);
    };
    Value* result = call_hook(builder, cpu_hooks::warp, builder.getInt64Ty(),
                              {site_argument(builder, call), builder.getInt32(static_cast<std::uint32_t>(operation)),
                               argument(0), ir::to_bits(builder, argument(1)), argument(2), argument(3)});
    Type* type = call.getType();
    if (type->isVoidTy()) return result;
    if (type->isStructTy()) {
        Value* pair = builder.CreateInsertValue(PoisonValue::get(type),
                                                builder.CreateTrunc(result, type->getStructElementType(0)), 0);
        return builder.CreateInsertValue(pair, builder.CreateIsNotNull(result), 1);
    }
    return builder.CreateBitCast(builder.CreateTrunc(result, builder.getIntNTy(type->getScalarSizeInBits())), type);
}

/// Null to leave the instruction as it is.
Value* replace_operation(IRBuilder<>& builder, Instruction& instruction) {
    // A kernel that has inline PTX left is never launched, but it is compiled with the others.
    if (const auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && call->isInlineAsm())
        return call->getType()->isVoidTy() ? builder.getFalse() : Constant::getNullValue(call->getType());
    const ir::DeviceOperation& operation = ir::operation_of(&instruction);
    const auto argument = [&](unsigned index) { return instruction.getOperand(index); };
    const auto site = [&] { return site_argument(builder, instruction); };
    Type* nothing = builder.getVoidTy();
    Value* null = ConstantPointerNull::get(builder.getPtrTy());
    switch (operation.kind) {
    case ir::OperationKind::BuiltIn:
        return read_built_in(builder, operation, instruction.getType());
    case ir::OperationKind::Barrier:
        return call_hook(builder, cpu_hooks::barrier, builder.getInt32Ty(),
                         {site(), builder.getInt32(static_cast<std::uint32_t>(operation.barrier)),
                          operation.barrier == BarrierOperation::Wait ? builder.getInt32(0) : argument(0)});
    case ir::OperationKind::Warp:
        return call_warp(builder, cast<CallInst>(instruction), operation.warp);
    case ir::OperationKind::Fence:
        return call_hook(builder, cpu_hooks::fence, nothing, {site(), builder.getInt32(operation.block_only ? 1 : 0)});
    case ir::OperationKind::Atomic:
        return ir::emit_atomic(builder, cast<CallInst>(instruction));
    case ir::OperationKind::Sleep:
        return argument(0); // Any value will do: the call has no result, and is just erased.
    case ir::OperationKind::SpaceTest:
        return builder.CreateICmpEQ(call_hook(builder, cpu_hooks::space, builder.getInt32Ty(), {argument(0)}),
                                    builder.getInt32(static_cast<std::uint32_t>(operation.space)));
    case ir::OperationKind::Print:
        return call_hook(builder, cpu_hooks::printf, instruction.getType(), {site(), argument(0), argument(1)});
    case ir::OperationKind::Assert:
        return call_hook(builder, cpu_hooks::fail, nothing,
                         {site(), argument(0), argument(1), argument(2), argument(3)});
    case ir::OperationKind::Trap:
        return call_hook(builder, cpu_hooks::fail, nothing, {site(), null, null, builder.getInt32(0), null});
    case ir::OperationKind::Allocate:
        return call_hook(builder, cpu_hooks::allocate, instruction.getType(), {site(), argument(0)});
    case ir::OperationKind::Release:
        return call_hook(builder, cpu_hooks::release, nothing, {site(), argument(0)});
    case ir::OperationKind::None:
    case ir::OperationKind::Maths:
    case ir::OperationKind::OtherIntrinsic:
        break;
    }
    return nullptr;
}

Value* count_step(IRBuilder<>& builder, const ir::StepHook& hook) {
    Value* steps = fixed_field(builder, builder.getPtrTy(), thread_context(builder), offsetof(ThreadContext, steps));
    Value* place = builder.CreateGEP(builder.getInt32Ty(), steps, builder.getInt32(hook.step()));
    return builder.CreateStore(builder.CreateAdd(builder.CreateLoad(builder.getInt32Ty(), place), builder.getInt32(1)),
                               place);
}

} // namespace

void replace_gpu_calls(Function& function) {
    for (Instruction* instruction : ir::instructions_of(function)) {
        IRBuilder<> builder(instruction);
        if (auto* call = dyn_cast<CallInst>(instruction);
            call != nullptr && !isa<Function>(call->getCalledOperand()) && !call->isInlineAsm()) {
            call_hook(builder, cpu_hooks::callee, builder.getVoidTy(), {call->getCalledOperand()});
        }
        const auto* step = dyn_cast<ir::StepHook>(instruction);
        Value* replacement = step != nullptr ? count_step(builder, *step) : replace_operation(builder, *instruction);
        if (replacement == nullptr) continue;
        if (!instruction->use_empty()) instruction->replaceAllUsesWith(replacement);
        instruction->eraseFromParent();
    }
}

} // namespace gridlens::cpu
