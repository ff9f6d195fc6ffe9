#include "sim/compile/instrument/gather_evidence.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/instrument/address_terms.h"
#include "sim/compile/instrument/outcome_reach.h"
#include "sim/device/evidence.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

constexpr int deepest_index = 12;
constexpr std::uint8_t every_position = (1 << first_size) - 1, thread_positions = (1 << first_block_index) - 1;

Coordinate coordinate_of(const DeviceOperation& geometry) {
    return 3 * (static_cast<unsigned>(geometry.built_in) - static_cast<unsigned>(BuiltIn::ThreadIndex)) + geometry.axis;
}

std::uint8_t positions_used_by(const Function& function) {
    std::uint8_t used = 0;
    for (const Instruction& instruction : instructions(function)) {
        const auto* call = dyn_cast<CallInst>(&instruction);
        if (call == nullptr) continue;
        const DeviceOperation& operation = operation_of(call);
        if (call->getCalledFunction() == nullptr || !call->getCalledFunction()->isDeclaration()) return every_position;
        if (call->use_empty()) continue;
        if (operation.is_geometry()) {
            used |= 1U << coordinate_of(operation) & every_position;
        } else if (operation.kind == OperationKind::BuiltIn && operation.built_in != BuiltIn::Clock) {
            used |= thread_positions;
        }
    }
    return used;
}

const Value* before_widening(const Value* value) {
    while (isa<SExtInst, ZExtInst, TruncInst>(value)) value = cast<Instruction>(value)->getOperand(0);
    return value;
}

std::optional<std::vector<IndexTerm>> as_polynomial(const Value* value, int depth = 0) {
    constexpr std::size_t most_terms = 16;
    value = before_widening(value);
    if (const auto* constant = dyn_cast<ConstantInt>(value)) {
        if (constant->getValue().getSignificantBits() > 24) return {};
        return std::vector<IndexTerm>{{constant->getSExtValue(), {}}};
    }
    if (const DeviceOperation& operation = operation_of(value); operation.is_geometry())
        return std::vector<IndexTerm>{{1, {coordinate_of(operation)}}};
    const auto* operation = dyn_cast<BinaryOperator>(value);
    if (operation == nullptr || depth > deepest_index ||
        !is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, operation->getOpcode())) {
        return {};
    }
    auto left = as_polynomial(operation->getOperand(0), depth + 1);
    auto right = left ? as_polynomial(operation->getOperand(1), depth + 1) : std::nullopt;
    if (!left || !right || left->size() * right->size() > most_terms) return {};
    if (operation->getOpcode() != Instruction::Mul) {
        for (IndexTerm& term : *right) term.factor *= operation->getOpcode() == Instruction::Sub ? -1 : 1;
        append_range(*left, *right);
        return left;
    }
    std::vector<IndexTerm> products;
    for (const IndexTerm& one : *left) {
        for (const IndexTerm& other : *right) {
            products.push_back({one.factor * other.factor, one.coordinates});
            append_range(products.back().coordinates, other.coordinates);
            if (std::abs(products.back().factor) > 1 << 24) return {};
        }
    }
    return products;
}

/// The ways in which a value can move as the thread's position rises.
namespace trend {
constexpr unsigned rises = 1, falls = 2, any = rises | falls;

unsigned reversed(unsigned ways) {
    return ways == rises || ways == falls ? ways ^ any : ways;
}

unsigned of(const Value* value, const Dependence& dependence, int depth = 0) {
    if ((dependence.of(value) & depends::on_position) == 0) return 0;
    if (operation_of(value).is_geometry()) return rises;
    const auto* instruction = dyn_cast<Instruction>(value);
    if (depth > deepest_index || instruction == nullptr) return any;
    const auto operand = [&](unsigned number) { return of(instruction->getOperand(number), dependence, depth + 1); };
    if (isa<CastInst>(instruction)) return operand(0);
    if (instruction->getOpcode() == Instruction::Sub) return operand(0) | reversed(operand(1));
    if (!isa<GetElementPtrInst>(instruction) && instruction->getOpcode() != Instruction::Add &&
        instruction->getOpcode() != Instruction::Mul) {
        return any;
    }
    unsigned ways = 0;
    for (unsigned number = 0; number < instruction->getNumOperands(); ++number) {
        const auto* constant = dyn_cast<ConstantInt>(instruction->getOperand(number));
        const bool negates =
            constant != nullptr && constant->isNegative() && instruction->getOpcode() == Instruction::Mul;
        ways |= negates ? any : operand(number);
    }
    return ways;
}
} // namespace trend

/// Reads a limit such as `n - first` or `min(blockDim.x, n - first)`.
void describe_rest(GuardFacts& facts, const Value* index, const Value* limit, const PointerTracer& tracer) {
    limit = before_widening(limit);
    if (const auto* least = dyn_cast<MinMaxIntrinsic>(limit);
        least != nullptr && ICmpInst::isLT(least->getPredicate())) {
        for (const Value* side : least->args()) describe_rest(facts, index, side, tracer);
        return;
    }
    const auto* rest = dyn_cast<BinaryOperator>(limit);
    if (rest == nullptr || rest->getOpcode() != Instruction::Sub) return;
    const Value* length = before_widening(rest->getOperand(0));
    const auto argument = tracer.argument_offset(length);
    const auto own = as_polynomial(index), first = as_polynomial(rest->getOperand(1));
    if (!argument || length->getType()->getScalarSizeInBits() < 32 || !own || !first) return;
    facts = {.form = IndexForm::Rest, .terms = *own, .limit_argument = static_cast<std::uint32_t>(*argument)};
    append_range(facts.terms, *first);
}

void describe_index(GuardFacts& facts, const CmpInst& comparison, std::uint32_t flags, const Dependence& dependence,
                    const PointerTracer& tracer) {
    const bool on_right = (flags & hooks::test::index_on_right) != 0;
    const Value* index = comparison.getOperand(on_right ? 1 : 0);
    const Value* limit = comparison.getOperand(on_right ? 0 : 1);
    if (!isa<ICmpInst>(comparison)) return;
    CmpInst::Predicate passes = on_right ? comparison.getSwappedPredicate() : comparison.getPredicate();
    if ((flags & hooks::test::stops_if_true) != 0) passes = CmpInst::getInversePredicate(passes);
    const bool passes_below = ICmpInst::isLT(passes) || ICmpInst::isLE(passes);
    if ((dependence.of(limit) & depends::on_position) != 0) {
        if (ICmpInst::isLT(passes)) describe_rest(facts, index, limit, tracer);
        return;
    }
    facts.passes_at_limit = CmpInst::isTrueWhenEqual(passes);
    facts.terms = as_polynomial(index).value_or(std::vector<IndexTerm>{});

    const auto* last = dyn_cast<BinaryOperator>(before_widening(index));
    const auto is = [&](std::initializer_list<Instruction::BinaryOps> codes) {
        return last != nullptr && is_contained(codes, last->getOpcode());
    };
    if (index->getType()->isPointerTy()) {
        if (passes_below && trend::of(index, dependence) == trend::rises) facts.form = IndexForm::Pointer;
    } else if (is({Instruction::SRem, Instruction::URem, Instruction::And})) {
        facts.form = IndexForm::Remainder;
    } else if (is({Instruction::SDiv, Instruction::UDiv})) {
        const Value* divisor = before_widening(last->getOperand(1));
        if (const auto* constant = dyn_cast<ConstantInt>(divisor))
            facts.divisor = static_cast<std::int64_t>(constant->getLimitedValue(1 << 30));
        if (divisor->getType()->getScalarSizeInBits() >= 32) facts.divisor_argument = tracer.argument_offset(divisor);
    } else if (!passes_below && trend::of(index, dependence) == trend::falls) {
        facts.form = IndexForm::Falling;
    }
}

} // namespace

void gather_evidence(Preparation& preparation, Function& function, const Dependence& dependence,
                     const PointerTracer& tracer, const std::vector<MemoryAccess>& accesses,
                     const std::vector<GuardCandidate>& comparisons) {
    if (!preparation.is_kernel(function)) return;
    Evidence& evidence = *preparation.plan.evidence;
    KernelFacts& kernel = evidence.kernels[find(preparation.kernels, &function) - preparation.kernels.begin()];
    kernel.positions_used = positions_used_by(function);
    kernel.guards.resize(preparation.plan_of(function).guards.size());

    const auto first_site = static_cast<std::uint32_t>(preparation.program().sites.size());
    InstructionSet instructions;
    for (std::uint32_t number = 0; number < accesses.size(); ++number) {
        const MemoryAccess& access = accesses[number];
        const unsigned flags = dependence.of(access.pointer());
        evidence.accesses[first_site + number] = {.by_position = (flags & depends::on_position) != 0,
                                                  .by_data = (flags & depends::on_data) != 0,
                                                  .by_loop = (flags & depends::on_loop) != 0};
        instructions.insert(access.instruction);
        if ((access.kind == SiteKind::Atomic || access.is_volatile) && access.origins.size() == 1) {
            kernel.signals.push_back({first_site + number, access.origins.front(), access.kind != SiteKind::Read,
                                      !access.instruction->use_empty()});
        }
    }

    for (const GuardCandidate& comparison : comparisons) {
        if (!comparison.guard_flags) continue;
        const std::uint32_t flags = *comparison.guard_flags, slot = flags & hooks::test::slot_mask;
        GuardFacts& guard = kernel.guards[slot];
        describe_index(guard, *comparison.instruction, flags, dependence, tracer);
        const bool stops_if_true = (flags & hooks::test::stops_if_true) != 0;
        const auto passed = reach_of(*comparison.instruction, !stops_if_true, instructions, dependence.loops());
        const auto stopped = reach_of(*comparison.instruction, stops_if_true, instructions, dependence.loops());
        if (!passed || !stopped) continue;
        const Value* index = comparison.instruction->getOperand((flags & hooks::test::index_on_right) != 0 ? 1 : 0);
        for (std::uint32_t number = 0; number < accesses.size(); ++number) {
            const MemoryAccess& access = accesses[number];
            if (!passed->work.contains(access.instruction) || stopped->work.contains(access.instruction)) continue;
            AccessFacts& facts = evidence.accesses[first_site + number];
            facts.guards |= std::uint64_t{1} << slot;
            const std::vector<Term> terms = terms_of(access, index);
            const bool is_pointer = access.pointer() == index;
            if (!is_pointer && none_of(terms, [&](const Term& term) {
                    const auto* product = dyn_cast<BinaryOperator>(term.index);
                    return same_value(term.index, index) ||
                           (product != nullptr && product->getOpcode() == Instruction::Mul &&
                            (same_value(product->getOperand(0), index) || same_value(product->getOperand(1), index)));
                })) {
                continue;
            }
            facts.index_guards |= std::uint64_t{1} << slot;
            if (access.kind != SiteKind::Write || access.origins.size() != 1) continue;
            const std::uint32_t origin = access.origins.front();
            guard.addressed_origins.push_back(origin);
            if (is_pointer || (terms.size() == 1 && same_value(terms.front().index, index) &&
                               terms.front().stride == preparation.plan.origins[origin].type.size)) {
                guard.indexed_origins.push_back(origin);
            }
        }
    }
}

} // namespace gridlens::ir
