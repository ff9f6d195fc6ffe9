// Fuses `a * b + c` as a GPU's compiler does, before checks come between the two, so that both devices round alike.
#include "sim/compile/instrument/fuse_small_floats.h"
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

/// nvcc works out `dt * dt` as it compiles, which rounds it.
bool is_known_number(const Value* value, int depth = 0) {
    if (!isa<BinaryOperator, UnaryOperator, CastInst>(value) || depth > 8) return isa<ConstantData>(value);
    return all_of(cast<User>(value)->operand_values(),
                  [&](const Value* part) { return is_known_number(part, depth + 1); });
}

BinaryOperator* as_product(Value* value) {
    auto* product = dyn_cast<BinaryOperator>(value);
    const bool fusable = product != nullptr && product->getOpcode() == Instruction::FMul && product->hasAllowContract();
    return fusable && !is_known_number(product) ? product : nullptr;
}

void fuse(BinaryOperator& sum) {
    const bool subtracts = sum.getOpcode() == Instruction::FSub;
    if ((!subtracts && sum.getOpcode() != Instruction::FAdd) || !sum.hasAllowContract()) return;
    const unsigned side = as_product(sum.getOperand(0)) != nullptr ? 0 : 1;
    BinaryOperator* product = as_product(sum.getOperand(side));
    if (product == nullptr) return;

    IRBuilder<> builder(&sum);
    Value* factor = product->getOperand(0);
    Value* addend = sum.getOperand(1 - side);
    if (subtracts) {
        Value*& negated = side == 0 ? addend : factor;
        negated = builder.CreateFNeg(negated);
    }
    sum.replaceAllUsesWith(
        builder.CreateIntrinsic(Intrinsic::fma, {sum.getType()}, {factor, product->getOperand(1), addend}));
    sum.eraseFromParent();
}

} // namespace

void fuse_multiply_adds(Preparation& preparation) {
    fuse_small_floats(preparation.module);
    for (Function& function : preparation.module) {
        for (BinaryOperator* operation : instructions_of<BinaryOperator>(function)) fuse(*operation);
        for (Instruction& instruction : instructions(function)) {
            if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
        }
    }
}

} // namespace gridlens::ir
