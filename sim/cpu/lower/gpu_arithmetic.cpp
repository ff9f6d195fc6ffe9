// Gives the operations that C leaves undefined the results that a GPU gives them.
#include "sim/compile/device_operations.h"
#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/lower_for_cpu.h"

#include <llvm/IR/IntrinsicInst.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

/// Division by zero gives all ones, for the remainder too.
Value* divide(IRBuilder<>& builder, BinaryOperator& division) {
    Type* type = division.getType();
    Value* dividend = division.getOperand(0);
    Value* divisor = division.getOperand(1);
    Value* by_zero = builder.CreateIsNull(divisor);
    Value* traps = by_zero;
    if (division.getOpcode() == Instruction::SDiv || division.getOpcode() == Instruction::SRem) {
        Value* lowest = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
        traps =
            builder.CreateOr(traps, builder.CreateAnd(builder.CreateICmpEQ(dividend, lowest),
                                                      builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type))));
    }
    Value* result = builder.CreateBinOp(division.getOpcode(), dividend,
                                        builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor));
    return builder.CreateSelect(by_zero, Constant::getAllOnesValue(type), result);
}

Value* shift(IRBuilder<>& builder, BinaryOperator& operation) {
    Type* type = operation.getType();
    Value* most = ConstantInt::get(type, type->getScalarSizeInBits() - 1);
    Value* too_far = builder.CreateICmpUGT(operation.getOperand(1), most);
    Value* result = builder.CreateBinOp(operation.getOpcode(), operation.getOperand(0),
                                        builder.CreateSelect(too_far, most, operation.getOperand(1)));
    return operation.getOpcode() == Instruction::AShr
               ? result
               : builder.CreateSelect(too_far, Constant::getNullValue(type), result);
}

Value* convert(IRBuilder<>& builder, CastInst& conversion) {
    Value* number = conversion.getOperand(0);
    // The GPU converts to 32 bits, and then narrows.
    const unsigned width = std::max(32U, conversion.getType()->getScalarSizeInBits());
    Type* wide = conversion.getType()->getWithNewBitWidth(width);
    Value* result = builder.CreateIntrinsic(isa<FPToSIInst>(conversion) ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                                            {wide, number->getType()}, {number});
    if (width == 64 || number->getType()->getScalarType()->isDoubleTy()) {
        result = builder.CreateSelect(builder.CreateFCmpUNO(number, number),
                                      ConstantInt::get(wide, APInt::getSignedMinValue(width)), result);
    }
    return builder.CreateTrunc(result, conversion.getType());
}

/// LLVM may give either of two zeros. On a GPU the negative one is the lesser, so `fmaxf(-0.0f, 0)` prints as 0.
Value* extreme(IRBuilder<>& builder, IntrinsicInst& call) {
    Value* left = call.getArgOperand(0);
    Value* right = call.getArgOperand(1);
    Type* bits = call.getType()->getWithNewType(builder.getIntNTy(call.getType()->getScalarSizeInBits()));
    Value* left_bits = builder.CreateBitCast(left, bits);
    Value* right_bits = builder.CreateBitCast(right, bits);
    Value* if_equal = call.getIntrinsicID() == Intrinsic::minnum ? builder.CreateOr(left_bits, right_bits)
                                                                 : builder.CreateAnd(left_bits, right_bits);
    Value* are_equal = builder.CreateFCmpOEQ(left, right);
    if_equal = builder.CreateBitCast(if_equal, call.getType());
    return builder.CreateSelect(are_equal, if_equal, builder.Insert(call.clone()));
}

bool is_computed(const Value* value, SmallPtrSetImpl<const Value*>& seen) {
    if (!seen.insert(value).second) return false;
    if (isa<PHINode, SelectInst>(value)) {
        return any_of(cast<User>(value)->operands(),
                      [&](const Value* choice) { return choice->getType()->isFloatTy() && is_computed(choice, seen); });
    }
    const StringRef name = ir::callee_name(value);
    return isa<BinaryOperator>(value) || name.starts_with("llvm.fma.") || name.starts_with("llvm.sqrt.") ||
           (ir::operation_of(value).kind == ir::OperationKind::Maths && name.ends_with("f") &&
            !name.contains("copysign"));
}

/// A GPU's float arithmetic has one NaN, and it is positive. That shows only where the bits leave the arithmetic.
void show_gpu_nan(Instruction& instruction) {
    if (!isa<StoreInst, FPExtInst, BitCastInst>(instruction)) return;
    Value* number = instruction.getOperand(0);
    SmallPtrSet<const Value*, 8> seen;
    if (!number->getType()->isFloatTy() || !is_computed(number, seen)) return;
    IRBuilder<> builder(&instruction);
    Value* nan = builder.CreateBitCast(builder.getInt32(0x7fffffff), number->getType());
    instruction.setOperand(0, builder.CreateSelect(builder.CreateFCmpUNO(number, number), nan, number));
}

Value* replacement_for(Instruction& instruction) {
    IRBuilder<> builder(&instruction);
    if (isa<FPToSIInst, FPToUIInst>(instruction)) return convert(builder, cast<CastInst>(instruction));
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction);
        call != nullptr && is_contained({Intrinsic::minnum, Intrinsic::maxnum}, call->getIntrinsicID()))
        return extreme(builder, *call);
    if (!instruction.isIntDivRem() && !instruction.isShift()) return nullptr;
    auto& operation = cast<BinaryOperator>(instruction);
    const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1));
    if (operation.isShift()) {
        return constant != nullptr && constant->getValue().ult(constant->getBitWidth()) ? nullptr
                                                                                        : shift(builder, operation);
    }
    return constant != nullptr && !constant->isZero() && !constant->isMinusOne() ? nullptr : divide(builder, operation);
}

} // namespace

void keep_gpu_arithmetic(Function& function) {
    for (Instruction* instruction : ir::instructions_of(function)) {
        show_gpu_nan(*instruction);
        if (Value* replacement = replacement_for(*instruction)) {
            instruction->replaceAllUsesWith(replacement);
            instruction->eraseFromParent();
        }
    }
}

} // namespace gridlens::cpu
