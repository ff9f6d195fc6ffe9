// Inlines every call that can be, so that guards and pointers are followed through the user's helper functions.
#include "sim/compile/instrument/passes.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/jit.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// Deep call trees grow exponentially when inlined; past this size, large callees stay calls.
constexpr unsigned largest_function = 50'000, always_inlined = 200;

void inline_into(Function& caller, const SmallPtrSetImpl<Function*>& recursive) {
    unsigned size = caller.getInstructionCount();
    for (CallInst* call : instructions_of<CallInst>(caller)) {
        Function* callee = call->getCalledFunction();
        if (callee == nullptr || callee->isDeclaration() || recursive.contains(callee)) continue;
        const unsigned added = callee->getInstructionCount();
        if (added > always_inlined && size + added > largest_function) continue;
        InlineFunctionInfo info;
        if (InlineFunction(*call, info, false, nullptr, false).isSuccess()) size += added;
    }
    EliminateUnreachableBlocks(caller);
    for (BasicBlock& block : make_early_inc_range(caller)) MergeBlockIntoPredecessor(&block);
}

} // namespace

void inline_calls(Preparation& preparation) {
    std::vector<Function*> callees_first;
    SmallPtrSet<Function*, 8> recursive;
    {
        CallGraph graph(preparation.module);
        for (auto component = scc_begin(&graph); !component.isAtEnd(); ++component) {
            for (const CallGraphNode* node : *component) {
                Function* function = node->getFunction();
                if (function == nullptr || function->isDeclaration()) continue;
                callees_first.push_back(function);
                if (component.hasCycle()) recursive.insert(function);
            }
        }
    }
    for (Function* function : callees_first) inline_into(*function, recursive);

    for (Function& function : preparation.module) {
        if (function.isDeclaration() || preparation.is_kernel(function)) continue;
        function.setComdat(nullptr);
        function.setLinkage(GlobalValue::InternalLinkage);
    }
    run_passes(preparation.module, "globaldce", nullptr);

    // Some globals have just gone, and their addresses may come back as something else.
    preparation.origin_numbers.clear();
    for (std::uint32_t number = 0; number < preparation.plan.origins.size(); ++number) {
        const std::string& symbol = preparation.plan.origins[number].symbol;
        if (const GlobalVariable* global = preparation.module.getNamedGlobal(symbol)) {
            preparation.origin_numbers[global] = number;
        }
    }
    for (Function* kernel : preparation.kernels) {
        preparation.plan_of(*kernel).has_calls = any_of(instructions_of<CallInst>(*kernel), [](const CallInst* call) {
            return call->isIndirectCall() ||
                   (call->getCalledFunction() != nullptr && !call->getCalledFunction()->isDeclaration());
        });
    }
}

} // namespace gridlens::ir
