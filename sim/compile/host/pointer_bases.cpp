// A kernel may be given `part - first`, which lies outside its buffer and perhaps inside another. Its address cannot
// tell which buffer is meant, so the host code passes along the pointer that it was computed from.
#include "sim/compile/host/pointer_bases.h"

#include "sim/compile/ir_tools.h"
#include "sim/device/host_hooks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace gridlens::ir {
namespace {

using namespace llvm;

/// The kernels' stubs, and every function that calls one, directly or not.
SetVector<Function*> launching_functions(Module& module) {
    SetVector<Function*> found;
    for (Function& function : module) {
        if (function.getName().contains("__device_stub__")) found.insert(&function);
    }
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (User* user : found[next]->users()) {
            if (auto* call = dyn_cast<CallBase>(user)) found.insert(call->getFunction());
        }
    }
    return found;
}

/// Adds to one function the code that follows pointers back through arithmetic, choices, variables and parameters.
class BaseTracer {
public:
    explicit BaseTracer(Function& function) : function_(function) {}

    Value* base_of(Value* pointer) {
        if (auto* sum = dyn_cast<GetElementPtrInst>(pointer)) return base_of(sum->getPointerOperand());
        if (Value* known = bases_.lookup(pointer)) return known;
        if (auto* parameter = dyn_cast<llvm::Argument>(pointer)) return base_of_parameter(*parameter);
        if (auto* choice = dyn_cast<PHINode>(pointer)) return base_of_choice(*choice);
        auto* load = dyn_cast<LoadInst>(pointer);
        auto* variable = load != nullptr ? dyn_cast<AllocaInst>(load->getPointerOperand()) : nullptr;
        if (variable == nullptr || !variable->getAllocatedType()->isPointerTy() || !isAllocaPromotable(variable))
            return pointer;
        Value* twin = twin_of(*variable);
        return bases_[pointer] = IRBuilder<>(load).CreateLoad(load->getType(), twin);
    }

private:
    Value* base_of_parameter(llvm::Argument& parameter) {
        IRBuilder<> builder(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
        return bases_[&parameter] = call_named(builder, passed_base_symbol, parameter.getType(),
                                               {builder.getInt32(parameter.getArgNo()), &parameter});
    }

    Value* base_of_choice(PHINode& choice) {
        PHINode* base = IRBuilder<>(&choice).CreatePHI(choice.getType(), choice.getNumIncomingValues());
        bases_[&choice] = base;
        for (Use& way : choice.incoming_values()) base->addIncoming(base_of(way), choice.getIncomingBlock(way));
        return base;
    }

    /// A second variable, which holds the base of whatever the first holds.
    Value* twin_of(AllocaInst& variable) {
        if (Value* known = twins_.lookup(&variable)) return known;
        Value* twin = twins_[&variable] = IRBuilder<>(&variable).CreateAlloca(variable.getAllocatedType());
        for (User* user : SmallVector<User*>(variable.users())) {
            auto* store = dyn_cast<StoreInst>(user);
            if (store == nullptr) continue;
            Value* base = base_of(store->getValueOperand());
            IRBuilder<>(store).CreateStore(base, twin);
        }
        return twin;
    }

    Function& function_;
    DenseMap<Value*, Value*> bases_, twins_;
};

} // namespace

void pass_pointer_bases(Module& module) {
    const SetVector<Function*> launching = launching_functions(module);
    for (Function* function : launching) {
        BaseTracer tracer(*function);
        for (CallBase* call : instructions_of<CallBase>(*function)) {
            if (!launching.contains(call->getCalledFunction())) continue;
            for (Use& argument : call->args()) {
                if (!argument->getType()->isPointerTy()) continue;
                Value* base = tracer.base_of(argument);
                IRBuilder<> builder(call);
                call_named(builder, pass_base_symbol, builder.getVoidTy(),
                           {builder.getInt32(argument.getOperandNo()), argument, base});
            }
        }
    }
}

} // namespace gridlens::ir
