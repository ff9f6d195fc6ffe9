#include "sim/compile/instrument/fuse_small_floats.h"

#include "sim/compile/ir_tools.h"
#include "sim/compile/jit.h"

#include <llvm/Analysis/ValueTracking.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

constexpr const char* small_product = "__gl_small_product";
constexpr const char* small_term = "__gl_small_term";

/// A value that a function returned has been through a struct.
CallInst* as_small_product(Value* bits) {
    while (auto* field = dyn_cast_or_null<ExtractValueInst>(bits))
        bits = FindInsertedValue(field->getAggregateOperand(), field->getIndices());
    return bits != nullptr && callee_name(bits) == small_product ? cast<CallInst>(bits) : nullptr;
}

Value* term_of_sum(CallInst& question) {
    IRBuilder<> builder(&question);
    Value *left = question.getArgOperand(1), *right = question.getArgOperand(2), *one = question.getArgOperand(3);
    const auto with_sign = [&](Value* bits) { return builder.CreateXor(bits, question.getArgOperand(4)); };
    const std::uint64_t part = cast<ConstantInt>(question.getArgOperand(0))->getZExtValue();
    if (const CallInst* product = as_small_product(left))
        return part < 2 ? product->getArgOperand(1 + part) : with_sign(right);
    if (const CallInst* product = as_small_product(right))
        return part == 0 ? with_sign(product->getArgOperand(1)) : part == 1 ? product->getArgOperand(2) : left;
    return part == 0 ? left : part == 1 ? one : with_sign(right);
}

void replace_calls(Module& module, const char* name, function_ref<Value*(CallInst&)> answer) {
    Function* function = module.getFunction(name);
    if (function == nullptr) return;
    for (User* user : make_early_inc_range(function->users())) {
        auto* call = cast<CallInst>(user);
        call->replaceAllUsesWith(answer(*call));
        call->eraseFromParent();
    }
    function->eraseFromParent();
}

} // namespace

void fuse_small_floats(Module& module) {
    replace_calls(module, small_term, term_of_sum);
    replace_calls(module, small_product, [](CallInst& call) { return call.getArgOperand(0); });
}

bool has_small_floats(const Module& module) {
    return module.getFunction(small_term) != nullptr || module.getFunction(small_product) != nullptr;
}

std::string with_small_floats_fused(const std::string& bitcode) {
    const OwnedModule owned(bitcode);
    // A product must be seen through the user's helpers, as it is in the recorded code.
    for (Function& function : *owned.module) {
        if (function.isDeclaration() || function.use_empty()) continue;
        function.removeFnAttr(Attribute::NoInline);
        function.addFnAttr(Attribute::AlwaysInline);
    }
    run_passes(*owned.module, "always-inline,function(sroa)", nullptr);
    fuse_small_floats(*owned.module);
    return to_bitcode(*owned.module);
}

} // namespace gridlens::ir
