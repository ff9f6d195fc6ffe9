#include "sim/compile/instrument/address_terms.h"

#include "sim/compile/ir_tools.h"

#include <llvm/ADT/MapVector.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

constexpr int deepest = 8;

template <class Kind>
Kind* without_casts(Kind* value) {
    while (isa<SExtInst, ZExtInst, TruncInst>(value)) value = cast<Instruction>(value)->getOperand(0);
    return value;
}

bool same_within(const Value* one, const Value* other, int depth) {
    one = without_casts(one);
    other = without_casts(other);
    if (one == other) return true;
    const auto* first = dyn_cast<BinaryOperator>(one);
    const auto* second = dyn_cast<BinaryOperator>(other);
    return depth < deepest && first != nullptr && second != nullptr && first->getOpcode() == second->getOpcode() &&
           same_within(first->getOperand(0), second->getOperand(0), depth + 1) &&
           same_within(first->getOperand(1), second->getOperand(1), depth + 1);
}

void add_terms(Term term, const Value* whole, int depth, std::vector<Term>& terms) {
    term.index = without_casts(term.index);
    if (isa<Constant>(term.index)) return;
    auto* operation = dyn_cast<BinaryOperator>(term.index);
    if (operation != nullptr && depth < deepest && (whole == nullptr || !same_within(operation, whole, 0))) {
        if (operation->getOpcode() == Instruction::Add || operation->getOpcode() == Instruction::Sub) {
            for (Value* side : operation->operands()) add_terms({side, term.stride}, whole, depth + 1, terms);
            return;
        }
        for (unsigned side = 0; side < 2 && operation->getOpcode() == Instruction::Mul; ++side) {
            const auto* factor = dyn_cast<ConstantInt>(without_casts(operation->getOperand(side)));
            if (factor == nullptr || factor->getValue().getSignificantBits() > 32 || term.stride >> 31 != 0) continue;
            add_terms({operation->getOperand(1 - side), term.stride * factor->getSExtValue()}, whole, depth + 1, terms);
            return;
        }
    }
    terms.push_back(term);
}

} // namespace

std::vector<Term> terms_of(const MemoryAccess& access, const Value* whole) {
    std::vector<Term> terms;
    const DataLayout& layout = access.instruction->getDataLayout();
    for (auto* step = dyn_cast<GEPOperator>(access.pointer()); step != nullptr;
         step = dyn_cast<GEPOperator>(step->getPointerOperand())) {
        const unsigned width = layout.getIndexTypeSizeInBits(step->getType());
        MapVector<Value*, APInt> indices;
        APInt constant(width, 0);
        if (!step->collectOffset(layout, width, indices, constant)) break;
        for (const auto& [index, stride] : indices) add_terms({index, stride.getSExtValue()}, whole, 0, terms);
    }
    return terms;
}

bool same_value(const Value* one, const Value* other) {
    return same_within(one, other, 0);
}

} // namespace gridlens::ir
