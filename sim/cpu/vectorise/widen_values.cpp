// Computes each instruction once for all lanes: as one number where a stride tells the rest, else as a vector.
#include "sim/compile/device_operations.h"
#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/vectorise/widener.h"
#include "sim/device/rules.h"

#include <llvm/IR/IntrinsicInst.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

/// Those that the CPU has vector instructions for, with every operand of the result's type.
bool widens_directly(Intrinsic::ID id) {
    return is_contained({Intrinsic::fma, Intrinsic::sqrt, Intrinsic::fabs, Intrinsic::minnum, Intrinsic::maxnum,
                         Intrinsic::floor, Intrinsic::ceil, Intrinsic::trunc, Intrinsic::rint, Intrinsic::nearbyint,
                         Intrinsic::copysign, Intrinsic::smin, Intrinsic::smax, Intrinsic::umin, Intrinsic::umax,
                         Intrinsic::ctpop, Intrinsic::fshl, Intrinsic::fshr, Intrinsic::bitreverse},
                        id);
}

} // namespace

Value* Widener::context_field(Type* type, std::size_t offset) {
    return fixed_field(builder_, type, group_->getArg(0), offset);
}

Value* Widener::scalar(Value* value) {
    if (const auto* argument = dyn_cast<llvm::Argument>(value)) return group_->getArg(argument->getArgNo());
    return isa<Instruction>(value) ? get(value, FirstLane) : value;
}

Value* Widener::vector(Value* value) {
    const LaneShape shape = shapes_.of(value);
    if (!shape.stride || (shape.is_widened && isa<PHINode>(value))) return get(value, AllLanes);
    if (shape.is_widened) return emit_vector(*cast<Instruction>(value));
    Value* first = builder_.CreateVectorSplat(lanes_, scalar(value));
    if (shape.is_uniform()) return first;
    const bool is_pointer = value->getType()->isPointerTy();
    SmallVector<Constant*> steps;
    for (std::int64_t lane = 0; lane < lanes_; ++lane) {
        steps.push_back(
            ConstantInt::getSigned(is_pointer ? builder_.getInt64Ty() : value->getType(), lane * *shape.stride));
    }
    return is_pointer ? builder_.CreateGEP(builder_.getInt8Ty(), first, ConstantVector::get(steps))
                      : builder_.CreateAdd(first, ConstantVector::get(steps));
}

Value* Widener::lanes_where(Value* condition) {
    if (shapes_.of(condition).is_uniform())
        return builder_.CreateSelect(scalar(condition), mask_, builder_.getInt64(0));
    // Lanes outside the mask may hold poison.
    Value* bits = builder_.CreateBitCast(builder_.CreateFreeze(vector(condition)), builder_.getIntNTy(lanes_));
    return builder_.CreateAnd(mask_, builder_.CreateZExt(bits, builder_.getInt64Ty()));
}

Value* Widener::as_lanes(Value* mask) {
    return builder_.CreateBitCast(builder_.CreateTrunc(mask, builder_.getIntNTy(lanes_)),
                                  widened(builder_.getInt1Ty()));
}

void Widener::emit(Instruction& instruction) {
    if (isa<LoadInst, StoreInst, AtomicRMWInst>(instruction)) return emit_access(instruction);
    if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && emit_hook(*call)) return;
    if (isa<MemIntrinsic>(instruction)) {
        emit_lane_by_lane(instruction);
        return;
    }
    // A checked pointer is used only by its access, which works from the hook's arguments.
    if (isa<AddrSpaceCastInst>(instruction) && isa<ir::AccessHook>(instruction.getOperand(0))) return;
    for (const Form form : forms_of(instruction))
        set(&instruction, form, form == FirstLane ? emit_scalar(instruction) : emit_vector(instruction));
}

Value* Widener::emit_scalar(Instruction& instruction) {
    if (const auto* local = dyn_cast<AllocaInst>(&instruction)) {
        IRBuilder<> entry(&group_->getEntryBlock(), group_->getEntryBlock().begin());
        AllocaInst* all = entry.CreateAlloca(ArrayType::get(entry.getInt8Ty(), *shapes_.of(local).stride * lanes_));
        all->setAlignment(local->getAlign());
        return all;
    }
    if (const ir::DeviceOperation& operation = ir::operation_of(&instruction); operation.is_geometry())
        return read_geometry(builder_, operation);
    Instruction* copy = instruction.clone();
    for (Use& operand : copy->operands()) operand = scalar(operand);
    return builder_.Insert(copy);
}

/// A double holds any 32-bit quotient exactly enough, and the CPU divides doubles in vectors.
Value* Widener::emit_division(BinaryOperator& division) {
    const bool is_signed = division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem;
    Value* dividend = vector(division.getOperand(0));
    Value* divisor = vector(division.getOperand(1));
    const auto to_double = [&](Value* number) {
        return builder_.CreateCast(is_signed ? Instruction::SIToFP : Instruction::UIToFP, number,
                                   widened(builder_.getDoubleTy()));
    };
    Value* quotient =
        builder_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI,
                            builder_.CreateFDiv(to_double(dividend), to_double(divisor)), dividend->getType());
    if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::UDiv) return quotient;
    return builder_.CreateSub(dividend, builder_.CreateMul(quotient, divisor));
}

Value* Widener::emit_vector(Instruction& instruction) {
    Type* type = widened(instruction.getType());
    if (const ir::DeviceOperation& operation = ir::operation_of(&instruction); operation.is_geometry()) {
        Value* row = field_address(builder_, group_->getArg(0),
                                   offsetof(GroupContext, index) + operation.axis * sizeof(GroupContext::index[0]));
        return builder_.CreateAlignedLoad(type, row, Align(64));
    }
    if (instruction.isIntDivRem()) {
        const auto* divisor = dyn_cast<ConstantInt>(instruction.getOperand(1));
        const bool is_narrow = instruction.getType()->getScalarSizeInBits() <= 32;
        if (divisor == nullptr && is_narrow) return emit_division(cast<BinaryOperator>(instruction));
        if (divisor == nullptr || !(is_narrow || divisor->getValue().isPowerOf2()))
            return emit_lane_by_lane(instruction);
    }
    if (instruction.getOpcode() == Instruction::FRem) return emit_lane_by_lane(instruction);
    if (auto* call = dyn_cast<CallInst>(&instruction)) {
        if (!widens_directly(call->getIntrinsicID())) return emit_lane_by_lane(instruction);
        SmallVector<Value*> arguments;
        for (Value* argument : call->args()) arguments.push_back(vector(argument));
        return builder_.CreateIntrinsic(call->getIntrinsicID(), {type}, arguments);
    }
    Instruction* copy = instruction.clone();
    copy->mutateType(type);
    for (Use& operand : copy->operands()) {
        const bool may_stay_scalar =
            isa<GetElementPtrInst>(copy) || (isa<SelectInst>(copy) && operand.getOperandNo() == 0);
        operand = may_stay_scalar && shapes_.of(operand).is_uniform() ? scalar(operand) : vector(operand);
    }
    return builder_.Insert(copy);
}

/// Every instruction that goes lane by lane shares these, or a few hundred would overflow the group's stack.
AllocaInst* Widener::lane_array(unsigned number) {
    AllocaInst*& array = lane_arrays_[number];
    if (array == nullptr) {
        IRBuilder<> entry(&group_->getEntryBlock(), group_->getEntryBlock().begin());
        array = entry.CreateAlloca(ArrayType::get(entry.getInt64Ty(), lanes_));
        array->setAlignment(Align(64));
    }
    return array;
}

Value* Widener::emit_lane_by_lane(Instruction& instruction) {
    // In memory a lane is an array element, but a vector of bools is packed.
    const auto stored = [&](Type* type) { return type->isIntegerTy(1) ? builder_.getInt8Ty() : type; };
    SmallVector<Value*> arrays;
    for (Value* operand : instruction.operands()) {
        arrays.push_back(shapes_.of(operand).is_uniform() ? nullptr : lane_array(1 + arrays.size()));
        if (arrays.back() != nullptr)
            builder_.CreateAlignedStore(builder_.CreateZExt(vector(operand), widened(stored(operand->getType()))),
                                        arrays.back(), Align(64));
    }
    Type* result = stored(instruction.getType());
    AllocaInst* results = result->isVoidTy() ? nullptr : lane_array(0);

    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* body = BasicBlock::Create(builder_.getContext(), "", group_);
    BasicBlock* after = BasicBlock::Create(builder_.getContext(), "", group_);
    builder_.CreateBr(body);
    builder_.SetInsertPoint(body);
    PHINode* left = builder_.CreatePHI(builder_.getInt64Ty(), 2);
    Value* lane = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, left, builder_.getTrue());
    Instruction* copy = instruction.clone();
    for (Use& operand : copy->operands()) {
        Value* array = arrays[operand.getOperandNo()];
        Type* type = operand->getType();
        operand = array == nullptr
                      ? scalar(operand)
                      : builder_.CreateTrunc(
                            builder_.CreateLoad(stored(type), builder_.CreateGEP(stored(type), array, lane)), type);
    }
    builder_.Insert(copy);
    if (results != nullptr)
        builder_.CreateStore(builder_.CreateZExt(copy, result), builder_.CreateGEP(result, results, lane));
    Value* rest = builder_.CreateAnd(left, builder_.CreateSub(left, builder_.getInt64(1)));
    left->addIncoming(mask_, before);
    left->addIncoming(rest, body);
    builder_.CreateCondBr(builder_.CreateIsNotNull(rest), body, after);
    builder_.SetInsertPoint(after);
    if (results == nullptr) return nullptr;
    return builder_.CreateTrunc(builder_.CreateAlignedLoad(widened(result), results, Align(64)),
                                widened(instruction.getType()));
}

void Widener::update_mask(std::size_t number, Value* lanes) {
    Value* place = field_address(builder_, context_field(builder_.getPtrTy(), offsetof(GroupContext, masks)),
                                 number * sizeof(LaneMask));
    builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(builder_.getInt64Ty(), place), lanes), place);
}

void Widener::emit_guard(const ir::GuardHook& guard) {
    const std::size_t slot = guard.flags() & hooks::test::slot_mask;
    Value* outcome = guard.outcome();
    Value* found_true = lanes_where(isa<Constant>(outcome) ? builder_.getInt1(!cast<Constant>(outcome)->isZeroValue())
                                                           : cast<ZExtInst>(outcome)->getOperand(0));
    const Emitted failed = rules::fails_guard(guard.flags(), emitted(mask_), emitted(found_true));
    Type* word = builder_.getInt64Ty();
    Value* passed_before = builder_.getInt64(0);
    if (kernel_.guards[slot].ends_loop) { // No other guard needs to remember who passed.
        const std::size_t passed = kernel_.guards.size() + kernel_.steps.size() + slot;
        Value* masks = context_field(builder_.getPtrTy(), offsetof(GroupContext, masks));
        passed_before = builder_.CreateLoad(word, field_address(builder_, masks, passed * sizeof(LaneMask)));
        update_mask(passed, builder_.CreateXor(mask_, failed.value));
    }
    update_mask(slot, rules::turned_away(guard.flags(), failed, emitted(passed_before)).value);

    Value* index = guard.index();
    Value* limit = guard.limit();
    Value* spans = context_field(builder_.getPtrTy(), offsetof(GroupContext, spans));
    when(builder_.CreateIsNotNull(spans), [&] {
        const auto field = [&](std::size_t offset) {
            return field_address(builder_, spans, slot * sizeof(record::GuardSpan) + offset);
        };
        const auto fold = [&](Value* values, std::size_t offset, bool lowest) {
            Value* known = builder_.CreateLoad(word, field(offset));
            Value* all =
                builder_.CreateSelect(as_lanes(mask_), vector(values), builder_.CreateVectorSplat(lanes_, known));
            Value* extreme = lowest ? builder_.CreateIntMinReduce(all, true) : builder_.CreateIntMaxReduce(all, true);
            builder_.CreateStore(
                builder_.CreateBinaryIntrinsic(lowest ? Intrinsic::smin : Intrinsic::smax, known, extreme),
                field(offset));
        };
        fold(index, offsetof(record::GuardSpan, lowest), true);
        fold(index, offsetof(record::GuardSpan, highest), false);
        if (shapes_.of(limit).is_uniform())
            builder_.CreateStore(scalar(limit), field(offsetof(record::GuardSpan, limit)));
    });
}

bool Widener::emit_hook(CallInst& call) {
    if (const auto* guard = dyn_cast<ir::GuardHook>(&call)) emit_guard(*guard);
    if (const auto* count = dyn_cast<CountHook>(&call)) emit_count(*count);
    if (const auto* step = dyn_cast<ir::StepHook>(&call)) update_mask(kernel_.guards.size() + step->step(), mask_);
    const ir::DeviceOperation& operation = ir::operation_of(&call);
    if (operation.kind != ir::OperationKind::Barrier) return isa<ir::HookCall>(call) && !isa<ir::ResolveHook>(call);

    Value* votes = builder_.getInt64(0);
    if (operation.barrier != BarrierOperation::Wait) {
        Value* cast_votes = builder_.CreateFreeze(builder_.CreateIsNotNull(vector(call.getArgOperand(0))));
        votes = builder_.CreateAnd(
            mask_,
            builder_.CreateZExt(builder_.CreateBitCast(cast_votes, builder_.getIntNTy(lanes_)), builder_.getInt64Ty()));
    }
    Value* result = ir::call_named(builder_, group_hooks::barrier, builder_.getInt32Ty(),
                                   {group_->getArg(0), builder_.getInt32(ir::marked_site(call)),
                                    builder_.getInt32(static_cast<std::uint32_t>(operation.barrier)), mask_, votes});
    if (!call.getType()->isVoidTy()) set(&call, FirstLane, result);
    return true;
}

} // namespace gridlens::cpu
