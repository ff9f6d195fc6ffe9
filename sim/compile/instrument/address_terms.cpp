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

void add_terms(Term term, const Value* whole, bool split_products, int depth, std::vector<Term>& terms) {
    term.index = without_casts(term.index);
    if (isa<Constant>(term.index)) return;
    auto* operation = dyn_cast<BinaryOperator>(term.index);
    if (operation != nullptr && depth < deepest && (whole == nullptr || !same_within(operation, whole, 0))) {
        if (operation->getOpcode() == Instruction::Add || operation->getOpcode() == Instruction::Sub) {
            for (Value* side : operation->operands())
                add_terms({side, term.stride}, whole, split_products, depth + 1, terms);
            return;
        }
        for (unsigned side = 0; side < 2 && split_products && operation->getOpcode() == Instruction::Mul; ++side) {
            const auto* factor = dyn_cast<ConstantInt>(without_casts(operation->getOperand(side)));
            if (factor == nullptr || factor->getValue().getSignificantBits() > 32 || term.stride >> 31 != 0) continue;
            add_terms({operation->getOperand(1 - side), term.stride * factor->getSExtValue()}, whole, true, depth + 1,
                      terms);
            return;
        }
    }
    terms.push_back(term);
}

std::vector<Term> terms_of(const MemoryAccess& access, const Value* whole, bool split_products) {
    std::vector<Term> terms;
    const DataLayout& layout = access.instruction->getDataLayout();
    for (auto* step = dyn_cast<GEPOperator>(access.pointer()); step != nullptr;
         step = dyn_cast<GEPOperator>(step->getPointerOperand())) {
        const unsigned width = layout.getIndexTypeSizeInBits(step->getType());
        MapVector<Value*, APInt> indices;
        APInt constant(width, 0);
        if (!step->collectOffset(layout, width, indices, constant)) break;
        for (const auto& [index, stride] : indices)
            add_terms({index, stride.getSExtValue()}, whole, split_products, 0, terms);
    }
    return terms;
}

} // namespace

std::vector<Term> terms_of(const MemoryAccess& access, const Value* whole) {
    return terms_of(access, whole, true);
}

bool same_value(const Value* one, const Value* other) {
    return same_within(one, other, 0);
}

void note_row_length(Preparation& preparation, const MemoryAccess& access, const Dependence& dependence,
                     const PointerTracer& tracer) {
    if (access.origins.size() != 1) return;
    Origin& origin = preparation.plan.origins[access.origins.front()];
    const std::vector<Term> terms = terms_of(access, nullptr, false);
    const auto varies = [&](const Value* value) {
        return (dependence.of(value) & (depends::on_position | depends::on_loop)) != 0;
    };
    if (origin.kind != OriginKind::Parameter || origin.row_length != 0 || origin.row_argument ||
        count_if(terms, [&](const Term& term) { return varies(term.index); }) < 2) {
        return;
    }
    for (const Term& term : terms) {
        const auto* product = dyn_cast<BinaryOperator>(term.index);
        if (product == nullptr || product->getOpcode() != Instruction::Mul || term.stride != origin.type.size) continue;
        for (unsigned side = 0; side < 2; ++side) {
            const Value* width = without_casts(product->getOperand(side));
            const Value* row = without_casts(product->getOperand(1 - side));
            if (!varies(row)) continue;
            if (const auto offset = tracer.argument_offset(width);
                offset && width->getType()->getScalarSizeInBits() >= 32) {
                origin.row_argument = *offset;
                return;
            }
            // A constant times a value that runs along x alone is a block's size, not a row's.
            if (isa<ConstantInt>(width) && (dependence.of(row) & (depends::on_y | depends::on_z)) != 0) {
                origin.row_length = cast<ConstantInt>(width)->getLimitedValue();
                return;
            }
        }
    }
}

} // namespace gridlens::ir
