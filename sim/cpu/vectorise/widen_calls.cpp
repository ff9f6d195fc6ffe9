// Barriers, warp functions, printf and assert: each becomes one call for the whole group.
#include "sim/compile/device_operations.h"
#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/lower/split_at_barriers.h"
#include "sim/cpu/vectorise/widener.h"

#include <llvm/Analysis/ValueTracking.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

/// Whether another thread, or the user, could tell when it runs.
bool has_effect(const Instruction& instruction) {
    const ir::OperationKind kind = ir::operation_of(&instruction).kind;
    return isa<ir::AccessHook>(instruction) ||
           (kind != ir::OperationKind::None && kind != ir::OperationKind::BuiltIn && kind != ir::OperationKind::Maths);
}

} // namespace

void Widener::find_last_blocks() {
    for (const BasicBlock* block : reverse(order_)) {
        if (none_of(*block, has_effect) &&
            all_of(successors(block), [&](const BasicBlock* next) { return last_blocks_.contains(next); })) {
            last_blocks_.insert(block);
        }
    }
}

Value* Widener::lanes_elsewhere() {
    Value* lanes = builder_.getInt64(0);
    for (const BasicBlock* block : order_) {
        if (!last_blocks_.contains(block)) lanes = builder_.CreateOr(get(block, Mask), lanes);
    }
    return lanes;
}

Value* Widener::scratch_field(std::size_t offset) {
    return field_address(builder_, context_field(builder_.getPtrTy(), offsetof(GroupContext, scratch)), offset);
}

void Widener::pass_lanes(Value* values, std::size_t offset) {
    builder_.CreateAlignedStore(builder_.CreateFreeze(values), scratch_field(offset), Align(64));
}

void Widener::emit_barrier(CallInst& call, BarrierOperation operation) {
    Value* votes = builder_.getInt64(0);
    if (operation != BarrierOperation::Wait) {
        Value* cast_votes = builder_.CreateFreeze(builder_.CreateIsNotNull(vector(call.getArgOperand(0))));
        votes = builder_.CreateAnd(
            mask_,
            builder_.CreateZExt(builder_.CreateBitCast(cast_votes, builder_.getIntNTy(lanes_)), builder_.getInt64Ty()));
    }
    const auto leave = [&](Value* value, std::size_t offset) {
        builder_.CreateStore(value,
                             field_address(builder_, group_->getArg(0), offsetof(GroupContext, arrival) + offset));
    };
    leave(mask_, offsetof(BarrierArrival, lanes));
    leave(votes, offsetof(BarrierArrival, votes));
    leave(lanes_elsewhere(), offsetof(BarrierArrival, elsewhere));
    leave(builder_.getInt32(ir::marked_site(call)), offsetof(BarrierArrival, site));
    ir::call_named(builder_, pause_marker, builder_.getVoidTy(), {});
    if (call.getType()->isVoidTy()) return;
    set(&call, FirstLane,
        ir::call_named(builder_, group_hooks::vote, builder_.getInt32Ty(),
                       {group_->getArg(0), builder_.getInt32(static_cast<std::uint32_t>(operation))}));
}

void Widener::emit_warp_call(CallInst& call, WarpOperation operation) {
    Type* words = widened(builder_.getInt32Ty());
    // The mask, the value, the lane and the clamp; each operation has the first few.
    std::uint32_t flags = static_cast<std::uint32_t>(operation) | group_hooks::same_operands;
    for (unsigned number = 0; number < call.arg_size(); ++number) {
        Value* values = vector(call.getArgOperand(number));
        if (number != 1) {
            pass_lanes(values, offsetof(LaneValues, operands) + (number == 0 ? 0 : number - 1) * sizeof(LaneWords));
            if (!shapes_.of(call.getArgOperand(number)).is_uniform()) flags &= ~group_hooks::same_operands;
        } else if (values->getType()->getScalarSizeInBits() == 64) {
            pass_lanes(values, offsetof(LaneValues, addresses));
            flags |= group_hooks::wide_values;
        } else {
            pass_lanes(builder_.CreateZExtOrBitCast(values, words), offsetof(LaneValues, words));
        }
    }
    ir::call_named(builder_, group_hooks::warp, builder_.getVoidTy(),
                   {group_->getArg(0), builder_.getInt32(ir::marked_site(call)), builder_.getInt32(flags), mask_,
                    lanes_elsewhere()});
    if (call.getType()->isVoidTy()) return;
    Value* results = builder_.CreateAlignedLoad(words, scratch_field(offsetof(LaneValues, values)), Align(64));
    set(&call, AllLanes, builder_.CreateTruncOrBitCast(results, widened(call.getType())));
}

void Widener::emit_print(CallInst& call) {
    const auto* packed = dyn_cast<AllocaInst>(getUnderlyingObject(call.getArgOperand(1)));
    const std::uint64_t bytes =
        packed != nullptr ? packed->getAllocationSize(call.getDataLayout())->getFixedValue() : 0;
    pass_lanes(vector(call.getArgOperand(0)), offsetof(LaneValues, addresses));
    pass_lanes(vector(call.getArgOperand(1)), offsetof(LaneValues, bases));
    ir::call_named(builder_, group_hooks::print, builder_.getVoidTy(),
                   {group_->getArg(0), builder_.getInt32(ir::marked_site(call)), mask_, builder_.getInt64(bytes)});
    set(&call, AllLanes,
        builder_.CreateAlignedLoad(widened(call.getType()), scratch_field(offsetof(LaneValues, words)), Align(64)));
}

void Widener::emit_failure(CallInst& call) {
    Value* null = ConstantPointerNull::get(builder_.getPtrTy());
    SmallVector<Value*> arguments{null, null, builder_.getInt32(0), null};
    for (unsigned number = 0; number < std::min<std::size_t>(call.arg_size(), arguments.size()); ++number)
        arguments[number] = scalar(call.getArgOperand(number));
    arguments.insert(arguments.begin(), {group_->getArg(0), builder_.getInt32(ir::marked_site(call)), mask_});
    ir::call_named(builder_, group_hooks::fail, builder_.getVoidTy(), arguments);
}

bool Widener::emit_operation(CallInst& call) {
    const ir::DeviceOperation& operation = ir::operation_of(&call);
    if (operation.kind == ir::OperationKind::Barrier) {
        emit_barrier(call, operation.barrier);
    } else if (operation.kind == ir::OperationKind::Warp) {
        emit_warp_call(call, operation.warp);
    } else if (operation.kind == ir::OperationKind::Print) {
        emit_print(call);
    } else if (ends_thread(call)) {
        emit_failure(call);
    } else {
        return false;
    }
    return true;
}

} // namespace gridlens::cpu
