// Gives every function and hook a first parameter for the thread's state, as a GPU has no thread-local storage.
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

FunctionType* with_context(FunctionType* type) {
    SmallVector<Type*> parameters{PointerType::get(type->getContext(), 0)};
    append_range(parameters, type->params());
    return FunctionType::get(type->getReturnType(), parameters, type->isVarArg());
}

AttributeList with_context(LLVMContext& context, AttributeList attributes, unsigned parameters) {
    SmallVector<AttributeSet> shifted{AttributeSet()};
    for (unsigned index = 0; index < parameters; ++index) {
        // Only a first parameter may be marked as the result's place; as a plain pointer it works the same.
        shifted.push_back(attributes.getParamAttrs(index).removeAttribute(context, Attribute::StructRet));
    }
    return AttributeList::get(context, attributes.getFnAttrs(), attributes.getRetAttrs(), shifted);
}

Function* add_parameter(Function& old) {
    Function* made = Function::Create(with_context(old.getFunctionType()), old.getLinkage(), "", old.getParent());
    made->setAttributes(with_context(old.getContext(), old.getAttributes(), old.arg_size()));
    made->takeName(&old);
    made->splice(made->end(), &old);
    for (llvm::Argument& argument : old.args()) argument.replaceAllUsesWith(made->getArg(argument.getArgNo() + 1));
    old.replaceAllUsesWith(made);
    old.eraseFromParent();
    return made;
}

void add_argument(CallInst& old) {
    SmallVector<Value*> arguments{old.getFunction()->getArg(0)};
    append_range(arguments, old.args());
    CallInst* made =
        IRBuilder<>(&old).CreateCall(with_context(old.getFunctionType()), old.getCalledOperand(), arguments);
    made->setAttributes(with_context(old.getContext(), old.getAttributes(), old.arg_size()));
    set_source_line(*made, source_line(old));
    old.replaceAllUsesWith(made);
    old.eraseFromParent();
}

} // namespace

void pass_context(Preparation& preparation) {
    std::vector<Function*> changed;
    for (Function& function : preparation.module) {
        if (!function.isDeclaration() || function.getName().starts_with(hooks::prefix)) changed.push_back(&function);
    }
    for (Function*& function : changed) function = add_parameter(*function);
    const SmallPtrSet<const Value*, 16> takes_context(changed.begin(), changed.end());
    for (Function* function : changed) {
        for (CallInst* call : instructions_of<CallInst>(*function)) {
            const Value* callee = call->getCalledOperand();
            if (takes_context.contains(callee) || !(isa<Function>(callee) || call->isInlineAsm())) add_argument(*call);
        }
    }
}

} // namespace gridlens::ir
