#include "sim/compile/foreign/source_form.h"

#include "sim/compile/ir_tools.h"

#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

/// Moves a test, and the tests that only it uses, from the block `from` to just before `to`.
void sink_test(Value* value, const BasicBlock& from, Instruction& to) {
    auto* test = dyn_cast<Instruction>(value);
    if (test == nullptr || test->getParent() != &from || !test->hasOneUse() || !test->getType()->isIntegerTy(1) ||
        !isa<CmpInst, SelectInst, BinaryOperator>(test)) {
        return;
    }
    test->moveBefore(&to);
    for (Value* operand : test->operands()) sink_test(operand, from, *test);
}

} // namespace

void restore_short_circuits(Function& function) {
    // Backwards, so that an outer `and` takes its inner ones along before they become branches.
    const std::vector<SelectInst*> choices = instructions_of<SelectInst>(function);
    for (SelectInst* choice : reverse(choices)) {
        if (!choice->getType()->isIntegerTy(1)) continue;
        const bool is_and = PatternMatch::match(choice->getFalseValue(), PatternMatch::m_Zero());
        if (!is_and && !PatternMatch::match(choice->getTrueValue(), PatternMatch::m_One())) continue;
        Value* second = is_and ? choice->getTrueValue() : choice->getFalseValue();
        BasicBlock* first_block = choice->getParent();
        Instruction* second_end = is_and ? SplitBlockAndInsertIfThen(choice->getCondition(), choice, false)
                                         : SplitBlockAndInsertIfElse(choice->getCondition(), choice, false);
        sink_test(second, *first_block, *second_end);
        IRBuilder<> builder(choice);
        PHINode* outcome = builder.CreatePHI(choice->getType(), 2);
        outcome->addIncoming(builder.getInt1(!is_and), first_block);
        outcome->addIncoming(second, second_end->getParent());
        choice->replaceAllUsesWith(outcome);
        choice->eraseFromParent();
    }
}

void load_parameter_fields(Function& function) {
    for (ExtractValueInst* extract : instructions_of<ExtractValueInst>(function)) {
        auto* whole = dyn_cast<LoadInst>(extract->getAggregateOperand());
        if (whole == nullptr || !isa<llvm::Argument>(whole->getPointerOperand()->stripInBoundsConstantOffsets()))
            continue;
        IRBuilder<> builder(whole);
        SmallVector<Value*> path{builder.getInt32(0)};
        for (const unsigned index : extract->indices()) path.push_back(builder.getInt32(index));
        Value* field = builder.CreateGEP(whole->getType(), whole->getPointerOperand(), path);
        extract->replaceAllUsesWith(builder.CreateLoad(extract->getType(), field));
        extract->eraseFromParent();
        if (whole->use_empty()) whole->eraseFromParent();
    }
}

} // namespace gridlens::ir
