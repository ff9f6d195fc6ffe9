// Removes what lets an optimiser assume that the program is correct: the programs worth showing often are not.
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

/// Keeps only what is part of the calling convention.
AttributeList convention_of(LLVMContext& context, AttributeList attributes, unsigned parameters) {
    const auto keep = [&](AttributeSet from) {
        AttrBuilder kept(context);
        for (const auto kind : {Attribute::ByVal, Attribute::StructRet, Attribute::SExt, Attribute::ZExt}) {
            if (from.hasAttribute(kind)) kept.addAttribute(from.getAttribute(kind));
        }
        if (from.hasAttribute(Attribute::ByVal)) kept.addAlignmentAttr(from.getAlignment());
        return AttributeSet::get(context, kept);
    };
    SmallVector<AttributeSet> kept;
    for (unsigned index = 0; index < parameters; ++index) kept.push_back(keep(attributes.getParamAttrs(index)));
    AttrBuilder function(context);
    function.addAttribute(Attribute::Convergent).addAttribute(Attribute::NoUnwind);
    function.addAttribute(Attribute::NullPointerIsValid);
    return AttributeList::get(context, AttributeSet::get(context, function), keep(attributes.getRetAttrs()), kept);
}

void relax(Instruction& instruction) {
    LLVMContext& context = instruction.getContext();
    if (auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction)) {
        if (intrinsic->isLifetimeStartOrEnd() || intrinsic->getIntrinsicID() == Intrinsic::assume) {
            instruction.eraseFromParent();
            return;
        }
    } else if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && !call->isInlineAsm()) {
        call->setAttributes(convention_of(context, call->getAttributes(), call->arg_size()));
    }
    if (isa<UnreachableInst>(instruction)) {
        IRBuilder<> builder(&instruction);
        Type* result = instruction.getFunction()->getReturnType();
        result->isVoidTy() ? builder.CreateRetVoid() : builder.CreateRet(Constant::getNullValue(result));
        instruction.eraseFromParent();
        return;
    }
    instruction.dropPoisonGeneratingFlags();
    instruction.dropUnknownNonDebugMetadata();
}

} // namespace

void drop_assumptions(Preparation& preparation) {
    Module& module = preparation.module;
    for (const char* name : {"llvm.used", "llvm.compiler.used", "llvm.global.annotations"}) {
        if (GlobalVariable* list = module.getNamedGlobal(name)) list->eraseFromParent();
    }
    for (Function& function : module) {
        if (function.isIntrinsic()) continue;
        function.setAttributes(convention_of(module.getContext(), function.getAttributes(), function.arg_size()));
        for (Instruction* instruction : instructions_of(function)) relax(*instruction);
    }
}

} // namespace gridlens::ir
