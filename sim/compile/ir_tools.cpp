#include "sim/compile/ir_tools.h"

#include <llvm/IR/ReplaceConstant.h>

namespace gridlens::ir {
using namespace llvm;

CallInst* call_named(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
    SmallVector<Type*> types;
    for (const Value* argument : arguments) types.push_back(argument->getType());
    Module& module = *builder.GetInsertBlock()->getModule();
    return builder.CreateCall(module.getOrInsertFunction(name, FunctionType::get(result, types, false)), arguments);
}

StringRef callee_name(const Value* value) {
    const auto* call = dyn_cast_or_null<CallInst>(value);
    return call != nullptr && call->getCalledFunction() != nullptr ? call->getCalledFunction()->getName() : "";
}

constexpr const char* line_metadata = "gridlens.line";

Location source_line(const Instruction& instruction) {
    const MDNode* node = instruction.getMetadata(line_metadata);
    if (node == nullptr) return {};
    const auto part = [&](unsigned index) {
        return static_cast<std::uint32_t>(mdconst::extract<ConstantInt>(node->getOperand(index))->getZExtValue());
    };
    return {part(0), part(1), 0};
}

void set_source_line(Instruction& instruction, Location where) {
    if (where.line == 0) return;
    LLVMContext& context = instruction.getContext();
    const auto part = [&](std::uint32_t number) {
        return ConstantAsMetadata::get(ConstantInt::get(Type::getInt32Ty(context), number));
    };
    instruction.setMetadata(line_metadata, MDNode::get(context, {part(where.file), part(where.line)}));
}

Value* to_bits(IRBuilder<>& builder, Value* value, bool is_signed) {
    Type* type = value->getType();
    if (type->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
    if (type->isAggregateType()) return to_bits(builder, builder.CreateExtractValue(value, 0));
    if (type->isPtrOrPtrVectorTy()) return to_bits(builder, builder.CreateExtractElement(value, std::uint64_t{0}));
    value = builder.CreateBitCast(value, builder.getIntNTy(type->getPrimitiveSizeInBits()));
    return builder.CreateIntCast(value, builder.getInt64Ty(), is_signed);
}

void erase_calls(Module& module, StringRef name) {
    Function* function = module.getFunction(name);
    if (function == nullptr) return;
    for (User* user : make_early_inc_range(function->users())) cast<Instruction>(user)->eraseFromParent();
    function->eraseFromParent();
}

void replace_global_uses(GlobalVariable& global, function_ref<Value*(IRBuilder<>&)> compute) {
    convertUsersOfConstantsToInstructions({&global});
    DenseMap<Function*, Value*> computed;
    for (Use& use : make_early_inc_range(global.uses())) {
        auto* user = dyn_cast<Instruction>(use.getUser());
        if (user == nullptr) continue;
        Value*& pointer = computed[user->getFunction()];
        if (pointer == nullptr) {
            IRBuilder<> entry(&*user->getFunction()->getEntryBlock().getFirstInsertionPt());
            pointer = compute(entry);
        }
        if (isa<AddrSpaceCastInst>(user) && user->getType() == pointer->getType()) {
            user->replaceAllUsesWith(pointer);
            user->eraseFromParent();
        } else {
            IRBuilder<> builder(&*user->getFunction()->getEntryBlock().getFirstInsertionPt());
            if (auto* made = dyn_cast<Instruction>(pointer)) builder.SetInsertPoint(made->getNextNode());
            use.set(builder.CreatePointerBitCastOrAddrSpaceCast(pointer, global.getType()));
        }
    }
}

} // namespace gridlens::ir
