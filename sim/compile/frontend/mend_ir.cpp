#include "sim/compile/frontend/mend_ir.h"

#include "sim/compile/ir_tools.h"

#include <llvm/ADT/APSInt.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace gridlens::ir {
namespace {

using namespace llvm;

/// A GPU converts to 32 bits or more, and then narrows.
Constant* saturated(const APFloat& number, Type* type, bool is_signed, Side side) {
    const unsigned width = type->getIntegerBitWidth();
    APSInt whole(side == Side::Device ? std::max(width, 32U) : width, !is_signed);
    bool is_exact = false;
    number.convertToInteger(whole, APFloat::rmTowardZero, &is_exact);
    if (side == Side::Device && number.isNaN() && (width == 64 || &number.getSemantics() == &APFloat::IEEEdouble()))
        whole.setSignBit();
    return ConstantInt::get(type, whole.trunc(width));
}

/// Only literals and Clang's own constants are in the generic address space.
bool holds_device_address(const Constant& value) {
    if (const auto* global = dyn_cast<GlobalValue>(&value)) return global->getAddressSpace() != 0;
    return any_of(value.operand_values(),
                  [](const Value* part) { return isa<Constant>(part) && holds_device_address(*cast<Constant>(part)); });
}

} // namespace

void settle_conversions(Module& module, Side side) {
    for (Function& function : make_early_inc_range(module)) {
        const bool is_signed = function.getIntrinsicID() == Intrinsic::fptosi_sat;
        if (!is_signed && function.getIntrinsicID() != Intrinsic::fptoui_sat) continue;
        for (User* user : make_early_inc_range(function.users())) {
            auto* call = cast<CallInst>(user);
            Value* number = call->getArgOperand(0);
            const auto* constant = dyn_cast<ConstantFP>(number);
            call->replaceAllUsesWith(
                constant != nullptr
                    ? saturated(constant->getValueAPF(), call->getType(), is_signed, side)
                    : IRBuilder<>(call).CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, number,
                                                   call->getType()));
            call->eraseFromParent();
        }
        function.eraseFromParent();
    }
}

void build_address_lists_locally(Module& module) {
    for (GlobalVariable& list : make_early_inc_range(module.globals())) {
        if (!list.isConstant() || !list.hasPrivateLinkage() || list.getAddressSpace() != 0 ||
            !holds_device_address(*list.getInitializer())) {
            continue;
        }
        replace_global_uses(list, [&](IRBuilder<>& builder) {
            builder.SetInsertPointPastAllocas(builder.GetInsertBlock()->getParent());
            AllocaInst* copy = builder.CreateAlloca(list.getValueType());
            copy->setAlignment(std::max(copy->getAlign(), list.getAlign().valueOrOne()));
            builder.CreateStore(list.getInitializer(), copy);
            return copy;
        });
        if (list.use_empty()) list.eraseFromParent();
    }
}

} // namespace gridlens::ir
