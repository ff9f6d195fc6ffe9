// Computes each instruction once for all lanes: as one number where a stride tells the rest, else as a vector.
#include "sim/compile/device_operations.h"
#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/vectorise/widener.h"

#include <llvm/IR/InlineAsm.h>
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
    Value* first = scalar(value);
    // LLVM would hoist a rare path's vectors out of their loop, and every group would pay for them.
    if (is_rare_ && !isa<Constant>(first) && first->getType()->isIntOrPtrTy() && !first->getType()->isIntegerTy(1)) {
        auto* identity = FunctionType::get(first->getType(), {first->getType()}, false);
        first = builder_.CreateCall(InlineAsm::get(identity, "", "=r,0", true), {first});
    }
    first = builder_.CreateVectorSplat(lanes_, first);
    if (shape.is_uniform()) return first;
    SmallVector<Constant*> strides, rows;
    for (std::int64_t lane = 0; lane < lanes_; ++lane) {
        strides.push_back(ConstantInt::getSigned(gap_type(value), lane * *shape.stride));
        rows.push_back(ConstantInt::get(gap_type(value), lane / shape_.columns));
    }
    Value* steps = builder_.CreateAdd(
        ConstantVector::get(strides),
        builder_.CreateMul(ConstantVector::get(rows), builder_.CreateVectorSplat(lanes_, gap(value))));
    return value->getType()->isPointerTy() ? builder_.CreateGEP(builder_.getInt8Ty(), first, steps)
                                           : builder_.CreateAdd(first, steps);
}

Type* Widener::gap_type(const Value* value) {
    return value->getType()->isPointerTy() ? builder_.getInt64Ty() : value->getType();
}

Value* Widener::gap(Value* value) {
    return shapes_.of(value).has_gap ? get(value, Gap) : ConstantInt::get(gap_type(value), 0);
}

Value* Widener::in_form(Value* value, Form form) {
    if (form == Gap) return gap(value);
    return form == FirstLane ? scalar(value) : vector(value);
}

Value* Widener::lanes_where(Value* condition) {
    if (shapes_.of(condition).is_uniform())
        return builder_.CreateSelect(scalar(condition), mask_, builder_.getInt64(0));
    return builder_.CreateAnd(mask_, is_threshold(condition) ? get(condition, TrueLanes) : as_mask(vector(condition)));
}

Value* Widener::as_mask(Value* flags) {
    // Lanes outside the mask may hold poison.
    return builder_.CreateZExt(builder_.CreateBitCast(builder_.CreateFreeze(flags), builder_.getIntNTy(lanes_)),
                               builder_.getInt64Ty());
}

Value* Widener::as_lanes(Value* mask) {
    return builder_.CreateBitCast(builder_.CreateTrunc(mask, builder_.getIntNTy(lanes_)),
                                  widened(builder_.getInt1Ty()));
}

Value* Widener::first_lane() {
    return builder_.CreateBinaryIntrinsic(Intrinsic::cttz, mask_, builder_.getTrue());
}

Value* Widener::last_lane() {
    return builder_.CreateXor(builder_.CreateBinaryIntrinsic(Intrinsic::ctlz, mask_, builder_.getTrue()),
                              most_lanes - 1);
}

void Widener::emit(Instruction& instruction) {
    if (isa<LoadInst, StoreInst, AtomicRMWInst>(instruction)) return emit_access(instruction);
    if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && emit_hook(*call)) return;
    if (isa<MemIntrinsic>(instruction)) {
        emit_lane_by_lane(instruction);
        return;
    }
    // A checked pointer is used only by its access, which works from the hook's arguments.
    if (isa<AddrSpaceCastInst>(instruction)) {
        const auto* hook = dyn_cast<ir::AccessHook>(instruction.getOperand(0));
        if (hook != nullptr && !hook->is_range()) return;
    }
    if (instruction.getType()->isVoidTy()) return;
    if (is_threshold(&instruction)) emit_threshold(cast<ICmpInst>(instruction));
    const LaneShape shape = shapes_.of(&instruction);
    if (!shape.stride) return set(&instruction, AllLanes, emit_vector(instruction));
    set(&instruction, FirstLane, emit_scalar(instruction));
    if (shape.has_gap) set(&instruction, Gap, emit_gap(instruction));
}

/// For the instructions to which lane_shapes.cpp gives one. They are linear, so they do to gaps what they do to values.
Value* Widener::emit_gap(Instruction& instruction) {
    Type* type = gap_type(&instruction);
    if (const ir::DeviceOperation& operation = ir::operation_of(&instruction); operation.is_geometry())
        return ConstantInt::getSigned(type, operation.axis == 0 ? -std::int64_t{shape_.columns} : 1);
    Value* first = instruction.getOperand(0);
    if (isa<CastInst>(instruction)) return builder_.CreateSExtOrTrunc(gap(first), type);
    if (isa<SelectInst>(instruction))
        return builder_.CreateSelect(scalar(first), gap(instruction.getOperand(1)), gap(instruction.getOperand(2)));
    if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) {
        Value* sum = gap(first);
        for (const auto& [index, scale] : scaled_indices(*address).value_or(ScaledIndices{})) {
            sum = builder_.CreateAdd(sum, builder_.CreateMul(builder_.CreateSExtOrTrunc(gap(index), type),
                                                             ConstantInt::getSigned(type, scale.getSExtValue())));
        }
        return sum;
    }
    Value* second = instruction.getOperand(1);
    const Instruction::BinaryOps operation = cast<BinaryOperator>(instruction).getOpcode();
    if (operation == Instruction::Add || operation == Instruction::Sub)
        return builder_.CreateBinOp(operation, gap(first), gap(second));
    if (shapes_.of(first).is_uniform()) std::swap(first, second);
    return builder_.CreateBinOp(operation, gap(first), scalar(second));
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

/// LLVM would convert these one lane at a time.
Value* Widener::emit_saturation(CallInst& conversion) {
    const bool is_signed = conversion.getIntrinsicID() == Intrinsic::fptosi_sat;
    Value* number = vector(conversion.getArgOperand(0));
    Type* type = widened(conversion.getType());
    const auto real = [&](double value) { return ConstantFP::get(number->getType(), value); };
    Value* lowest = real(is_signed ? -0x1p31 : 0);
    Value* too_high = builder_.CreateFCmpOGE(number, real(is_signed ? 0x1p31 : 0x1p32));
    number = builder_.CreateSelect(builder_.CreateFCmpOLT(number, lowest), lowest, number);
    number =
        builder_.CreateSelect(builder_.CreateOr(builder_.CreateFCmpUNO(number, number), too_high), real(0), number);
    return builder_.CreateSelect(
        too_high, ConstantInt::get(type, is_signed ? 0x7fffffff : 0xffffffff),
        builder_.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, number, type));
}

Value* Widener::emit_vector_call(CallInst& call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    Type* type = widened(call.getType());
    if ((id == Intrinsic::fptosi_sat || id == Intrinsic::fptoui_sat) && call.getType()->isIntegerTy(32))
        return emit_saturation(call);
    if (id == Intrinsic::abs)
        return builder_.CreateBinaryIntrinsic(id, vector(call.getArgOperand(0)), builder_.getFalse());
    // Doubles round every float's reciprocal root as math/device_math.cpp does.
    if (ir::callee_name(&call) == "__nv_rsqrtf") {
        Type* wide = widened(builder_.getDoubleTy());
        Value* root =
            builder_.CreateUnaryIntrinsic(Intrinsic::sqrt, builder_.CreateFPExt(vector(call.getArgOperand(0)), wide));
        return builder_.CreateFPTrunc(builder_.CreateFDiv(ConstantFP::get(wide, 1), root), type);
    }
    if (!widens_directly(id)) return nullptr;
    SmallVector<Value*> arguments;
    for (Value* argument : call.args()) arguments.push_back(vector(argument));
    return builder_.CreateIntrinsic(id, {type}, arguments);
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
        Value* all = emit_vector_call(*call);
        return all != nullptr ? all : emit_lane_by_lane(instruction);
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

bool Widener::emit_hook(CallInst& call) {
    if (const auto* guard = dyn_cast<ir::GuardHook>(&call)) emit_guard(*guard);
    if (const auto* count = dyn_cast<CountHook>(&call)) emit_count(*count);
    if (const auto* step = dyn_cast<ir::StepHook>(&call)) update_mask(kernel_.guards.size() + step->step(), mask_);
    if (auto* access = dyn_cast<ir::AccessHook>(&call); access != nullptr && access->is_range()) emit_range(*access);
    return isa<ir::HookCall>(call) ? !isa<ir::ResolveHook>(call) : emit_operation(call);
}

} // namespace gridlens::cpu
