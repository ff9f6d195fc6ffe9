#include "sim/cpu/lower/gpu_calls.h"

#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/lower/lower_for_cpu.h"
#include "sim/device/hooks.h"

#include <llvm/ADT/StringSwitch.h>

namespace gridlens::cpu {
using namespace llvm;

std::optional<BarrierOperation> barrier_operation(StringRef callee) {
    return StringSwitch<std::optional<BarrierOperation>>(callee)
        .Cases("llvm.nvvm.barrier0", "llvm.nvvm.bar.sync", "llvm.nvvm.barrier.sync", BarrierOperation::Wait)
        .Case("llvm.nvvm.barrier0.popc", BarrierOperation::Count)
        .Case("llvm.nvvm.barrier0.and", BarrierOperation::All)
        .Case("llvm.nvvm.barrier0.or", BarrierOperation::Any)
        .Default({});
}

std::optional<WarpOperation> warp_operation(StringRef callee) {
    if (!callee.consume_front("llvm.nvvm.")) return {};
    return StringSwitch<std::optional<WarpOperation>>(callee)
        .Case("bar.warp.sync", WarpOperation::Sync)
        .Cases("shfl.sync.idx.i32", "shfl.sync.idx.f32", WarpOperation::Index)
        .Cases("shfl.sync.up.i32", "shfl.sync.up.f32", WarpOperation::Up)
        .Cases("shfl.sync.down.i32", "shfl.sync.down.f32", WarpOperation::Down)
        .Cases("shfl.sync.bfly.i32", "shfl.sync.bfly.f32", WarpOperation::Butterfly)
        .Case("vote.ballot.sync", WarpOperation::Ballot)
        .Case("vote.all.sync", WarpOperation::All)
        .Case("vote.any.sync", WarpOperation::Any)
        .Case("vote.uni.sync", WarpOperation::Uniform)
        .StartsWith("match.any.sync", WarpOperation::MatchAny)
        .StartsWith("match.all.sync", WarpOperation::MatchAll)
        .Case("activemask", WarpOperation::ActiveMask)
        .Default({});
}

Value* marked_site(Instruction& instruction) {
    Instruction* before = instruction.getPrevNode();
    while (ir::callee_name(before) != hooks::mark && ir::callee_name(before) != hooks::print)
        before = before->getPrevNode();
    return before->getOperand(1);
}

bool is_replaced_on_cpu(std::string_view name) {
    const StringRef callee(name);
    if (!callee.starts_with("llvm.")) return is_contained({"vprintf", "__assertfail", "malloc", "free"}, callee);
    return !callee.starts_with("llvm.nvvm.") || barrier_operation(callee) || warp_operation(callee) ||
           callee.starts_with(built_in_prefix) || callee.starts_with("llvm.nvvm.membar.") ||
           callee.starts_with("llvm.nvvm.atomic.load.") || callee == "llvm.nvvm.nanosleep";
}

namespace {

Value* call_hook(IRBuilder<>& builder, const char* name, Type* result, ArrayRef<Value*> arguments) {
    SmallVector<Value*> all{thread_context(builder)};
    append_range(all, arguments);
    return ir::call_named(builder, name, result, all);
}

Value* read_built_in(IRBuilder<>& builder, StringRef name, Type* type) {
    const std::size_t axis = sizeof(std::uint32_t) * (name.ends_with(".y") ? 1 : name.ends_with(".z") ? 2 : 0);
    if (name.starts_with("tid."))
        return fixed_field(builder, type, thread_context(builder), offsetof(ThreadContext, index) + axis);
    if (name.starts_with("ctaid.")) return block_field(builder, type, offsetof(BlockContext, index) + axis);
    if (name.starts_with("ntid.")) return block_field(builder, type, offsetof(BlockContext, size) + axis);
    if (name.starts_with("nctaid.")) return block_field(builder, type, offsetof(BlockContext, grid) + axis);
    if (name.starts_with("clock") || name.starts_with("globaltimer")) {
        return builder.CreateTrunc(call_hook(builder, cpu_hooks::clock, builder.getInt64Ty(), {}), type);
    }
    if (name == "warpsize") return builder.getInt32(warp_size);
    Value* flat = fixed_field(builder, builder.getInt32Ty(), thread_context(builder), offsetof(ThreadContext, flat));
    if (name == "warpid") return builder.CreateLShr(flat, 5);
    Value* lane = builder.CreateAnd(flat, warp_size - 1);
    if (name == "laneid") return lane;
    if (!name.consume_front("lanemask.")) return Constant::getNullValue(type);
    Value* own = builder.CreateShl(builder.getInt32(1), lane);
    if (name == "eq") return own;
    Value* below = builder.CreateSub(own, builder.getInt32(1));
    if (name == "le" || name == "gt") below = builder.CreateOr(below, own);
    return name.starts_with("l") ? below : builder.CreateNot(below);
}

Value* call_warp(IRBuilder<>& builder, CallInst& call, WarpOperation operation) {
    const auto argument = [&](unsigned index) {
        return index < call.arg_size() ? call.getArgOperand(index) : builder.getInt32(0);
    };
    Value* result = call_hook(builder, cpu_hooks::warp, builder.getInt64Ty(),
                              {marked_site(call), builder.getInt32(static_cast<std::uint32_t>(operation)), argument(0),
                               ir::to_bits(builder, argument(1)), argument(2), argument(3)});
    Type* type = call.getType();
    if (type->isVoidTy()) return result;
    if (type->isStructTy()) {
        Value* pair = builder.CreateInsertValue(PoisonValue::get(type),
                                                builder.CreateTrunc(result, type->getStructElementType(0)), 0);
        return builder.CreateInsertValue(pair, builder.CreateIsNotNull(result), 1);
    }
    return builder.CreateBitCast(builder.CreateTrunc(result, builder.getIntNTy(type->getScalarSizeInBits())), type);
}

/// Null to leave the call as it is.
Value* replace(IRBuilder<>& builder, CallInst& call) {
    StringRef name = ir::callee_name(&call);
    const auto argument = [&](unsigned index) { return call.getArgOperand(index); };
    Type* nothing = builder.getVoidTy();
    if (name.consume_front(built_in_prefix)) return read_built_in(builder, name, call.getType());
    if (const auto operation = barrier_operation(name)) {
        return call_hook(builder, cpu_hooks::barrier, builder.getInt32Ty(),
                         {marked_site(call), builder.getInt32(static_cast<std::uint32_t>(*operation)),
                          operation == BarrierOperation::Wait ? builder.getInt32(0) : argument(0)});
    }
    if (const auto operation = warp_operation(name)) return call_warp(builder, call, *operation);
    if (name.starts_with("llvm.nvvm.membar.")) {
        return call_hook(builder, cpu_hooks::fence, nothing,
                         {marked_site(call), builder.getInt32(name.ends_with("cta") ? 1 : 0)});
    }
    if (name.consume_front("llvm.nvvm.atomic.load.")) {
        return builder.CreateAtomicRMW(name.starts_with("inc") ? AtomicRMWInst::UIncWrap : AtomicRMWInst::UDecWrap,
                                       argument(0), argument(1), Align(4), AtomicOrdering::Monotonic);
    }
    if (name == "llvm.nvvm.nanosleep") return argument(0);
    if (name == "vprintf")
        return call_hook(builder, cpu_hooks::printf, call.getType(), {marked_site(call), argument(0), argument(1)});
    if (name == "__assertfail") {
        return call_hook(builder, cpu_hooks::fail, nothing,
                         {marked_site(call), argument(0), argument(1), argument(2), argument(3)});
    }
    if (name == "llvm.trap") {
        Value* none = ConstantPointerNull::get(builder.getPtrTy());
        return call_hook(builder, cpu_hooks::fail, nothing, {marked_site(call), none, none, builder.getInt32(0), none});
    }
    if (name == "malloc")
        return call_hook(builder, cpu_hooks::allocate, call.getType(), {marked_site(call), argument(0)});
    if (name == "free") return call_hook(builder, cpu_hooks::release, nothing, {marked_site(call), argument(0)});
    if (name == hooks::step) {
        Value* steps =
            fixed_field(builder, builder.getPtrTy(), thread_context(builder), offsetof(ThreadContext, steps));
        Value* place = builder.CreateGEP(builder.getInt32Ty(), steps, argument(1));
        return builder.CreateStore(
            builder.CreateAdd(builder.CreateLoad(builder.getInt32Ty(), place), builder.getInt32(1)), place);
    }
    if (!isa<Function>(call.getCalledOperand()) && !call.isInlineAsm()) {
        call_hook(builder, cpu_hooks::callee, nothing, {call.getCalledOperand()});
    }
    return nullptr;
}

} // namespace

void replace_gpu_calls(Function& function) {
    for (Instruction* instruction : ir::instructions_of(function)) {
        IRBuilder<> builder(instruction);
        Value* replacement = nullptr;
        if (isa<FenceInst>(instruction)) {
            replacement = call_hook(builder, cpu_hooks::fence, builder.getVoidTy(),
                                    {marked_site(*instruction), builder.getInt32(0)});
        } else if (auto* call = dyn_cast<CallInst>(instruction)) {
            replacement = replace(builder, *call);
        }
        if (replacement == nullptr) continue;
        if (!instruction->use_empty()) instruction->replaceAllUsesWith(replacement);
        instruction->eraseFromParent();
    }
}

} // namespace gridlens::cpu
