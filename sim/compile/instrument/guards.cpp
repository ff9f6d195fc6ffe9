#include "sim/compile/instrument/guards.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/instrument/address_terms.h"
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/instrument/outcome_reach.h"
#include "sim/compile/ir_tools.h"

#include <llvm/ADT/SetOperations.h>
#include <llvm/Analysis/ConstantFolding.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

StringRef operator_of(const CmpInst& comparison) {
    const StringRef name = CmpInst::getPredicateName(comparison.getPredicate()).take_back(2);
    for (const auto& [suffix, spelling] :
         {std::pair{"lt", "<"}, {"le", "<="}, {"gt", ">"}, {"ge", ">="}, {"eq", "=="}, {"ne", "!="}}) {
        if (name == suffix) return spelling;
    }
    return "";
}

/// Inlined copies of one comparison share a site.
std::optional<std::uint32_t> site_of(Preparation& preparation, const CmpInst& comparison) {
    const DILocation* own = comparison.getDebugLoc();
    if (own == nullptr || preparation.user_frame(own) != own || comparison.getType()->isVectorTy()) return {};
    const Location where = preparation.location_of(comparison);
    const auto source = preparation.translation.comparisons.find(where);
    const std::string spelling = operator_of(comparison).str();
    if (source == preparation.translation.comparisons.end() || spelling.empty()) return {};
    // All of a macro's code has one location, so there the text may belong to another comparison.
    const bool text_fits = StringRef(source->second.text).contains(spelling);
    if (!text_fits && comparison.isEquality()) return {};

    const auto [known, is_new] = preparation.comparison_sites.try_emplace({where, spelling});
    if (is_new) {
        known->second = preparation.add_site(
            comparison, {.kind = SiteKind::Compare,
                         .where = source->second.begin,
                         .text = text_fits ? source->second.text : "index " + spelling + " limit",
                         .name = spelling,
                         .scalar = scalar_of(*comparison.getOperand(0)->getType(), !comparison.isUnsigned())});
    }
    return known->second;
}

ConstantInt* constant_of(Value* value, int depth = 0) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || !isa<BinaryOperator, CastInst>(instruction) || depth > 8)
        return dyn_cast<ConstantInt>(value);
    SmallVector<Constant*, 2> operands;
    for (Value* operand : instruction->operands()) operands.push_back(constant_of(operand, depth + 1));
    if (is_contained(operands, nullptr)) return nullptr;
    return dyn_cast_or_null<ConstantInt>(ConstantFoldInstOperands(instruction, operands, instruction->getDataLayout()));
}

class GuardFinder {
public:
    GuardFinder(Function& function, KernelPlan& plan, const Dependence& dependence,
                const std::vector<MemoryAccess>& accesses)
        : plan_(plan), dependence_(dependence), accesses_(accesses) {
        for (const MemoryAccess& access : accesses) {
            if (access.is_work) work_.insert(access.instruction);
        }
        for (const CallInst* call : instructions_of<CallInst>(function)) {
            const Function* callee = call->getCalledFunction();
            if (callee == nullptr || !callee->isDeclaration() || operation_of(call).kind == OperationKind::Print)
                work_.insert(call);
        }
    }

    std::optional<std::uint32_t> consider(CmpInst& comparison, std::uint32_t site) {
        using namespace depends;
        const bool index_on_right = rank(comparison.getOperand(1)) > rank(comparison.getOperand(0));
        Value* index = comparison.getOperand(index_on_right ? 1 : 0);
        Value* limit = comparison.getOperand(index_on_right ? 0 : 1);
        const unsigned of_index = dependence_.of(index), of_limit = dependence_.of(limit);
        if (comparison.isEquality() || (of_index & on_position) == 0) return {};

        const auto if_true = reach_of(comparison, true, work_, dependence_.loops());
        const auto if_false = reach_of(comparison, false, work_, dependence_.loops());
        if (!if_true || !if_false || if_true->work.size() == if_false->work.size()) return {};
        const bool stops_if_true = if_true->work.size() < if_false->work.size();
        const Reach& stopped = stops_if_true ? *if_true : *if_false;
        const InstructionSet skipped = set_difference((stops_if_true ? if_false : if_true)->work, stopped.work);

        auto guard = find_if(plan_.guards, [&](const GuardPlan& known) { return known.site == site; });
        if (guard == plan_.guards.end()) {
            if (plan_.guards.size() > hooks::test::slot_mask) return {};
            guard = plan_.guards.insert(guard, {.site = site});
        }
        const bool ends_loop = dependence_.loops().getLoopFor(comparison.getParent()) != nullptr &&
                               !stopped.repeats_loop && (of_index & on_loop) != 0;
        const bool index_is_less = operator_of(comparison).starts_with("<") != index_on_right;
        guard->ends_loop |= ends_loop;
        guard->is_upper_bound = index_is_less != stops_if_true && index->getType()->isIntegerTy();
        guard->axes |= of_index & axes;
        guard->by_block |= (of_index & on_block) != 0;
        if ((of_index & on_data) == 0 && (of_limit & (on_position | on_data | on_loop)) == 0) {
            guard->by_rule |= (of_index & on_block) != 0 || (of_limit & on_argument) != 0;
            match_lengths(*guard, index, limit, skipped);
        }
        for (const MemoryAccess& access : accesses_) {
            if (access.kind == SiteKind::Write && access.is_work && skipped.contains(access.instruction)) {
                append_range(guard->written_origins, access.origins);
            }
        }
        return static_cast<std::uint32_t>(guard - plan_.guards.begin()) |
               (stops_if_true ? hooks::test::stops_if_true : 0) | (ends_loop ? hooks::test::ends_loop : 0) |
               (index_on_right ? hooks::test::index_on_right : 0);
    }

private:
    /// Of two sides, the index is the one that is more plainly the thread's position.
    int rank(const Value* side) const {
        const unsigned flags = dependence_.of(side);
        if ((flags & depends::on_position) == 0) return 0;
        return (flags & depends::on_data) != 0 ? 1 : 2;
    }

    /// A constant limit makes a guard if it is a dimension or the length of a buffer that the index addresses.
    void match_lengths(GuardPlan& guard, const Value* index, Value* limit, const InstructionSet& skipped) const {
        const ConstantInt* constant = constant_of(limit);
        if (guard.by_rule || constant == nullptr || constant->getValue().getActiveBits() > 31 || constant->isZero())
            return;
        for (const MemoryAccess& access : accesses_) {
            if (!access.is_work || !skipped.contains(access.instruction)) continue;
            const std::vector<Term> terms = terms_of(access, index);
            for (const Term& term : terms) {
                if (!same_value(term.index, index) || term.stride <= 0 || term.stride >> 31 != 0) continue;
                // One more, for `i <= N - 1`.
                for (const std::int64_t length : {constant->getSExtValue(), constant->getSExtValue() + 1}) {
                    const std::int64_t span = length * term.stride;
                    guard.by_rule |=
                        any_of(terms, [&](const Term& outer) { return outer.stride == span && length > 1; });
                    for (const std::uint32_t origin : access.origins) guard.spans.emplace_back(origin, span);
                }
            }
        }
    }

    KernelPlan& plan_;
    const Dependence& dependence_;
    const std::vector<MemoryAccess>& accesses_;
    InstructionSet work_;
};

} // namespace

std::vector<GuardCandidate> find_comparisons(Preparation& preparation, Function& function, const Dependence& dependence,
                                             const std::vector<MemoryAccess>& accesses) {
    GuardFinder finder(function, preparation.plan_of(function), dependence, accesses);
    std::vector<GuardCandidate> comparisons;
    for (CmpInst* comparison : instructions_of<CmpInst>(function)) {
        const auto site = site_of(preparation, *comparison);
        if (!site) continue;
        comparisons.push_back(
            {comparison, *site, preparation.is_kernel(function) ? finder.consider(*comparison, *site) : std::nullopt});
    }
    return comparisons;
}

void record_comparison(const GuardCandidate& comparison) {
    CmpInst& test = *comparison.instruction;
    IRBuilder<> builder(test.getNextNode());
    Value* outcome = builder.CreateZExt(&test, builder.getInt32Ty());
    Value* left = to_bits(builder, test.getOperand(0), test.isSigned());
    Value* right = to_bits(builder, test.getOperand(1), test.isSigned());
    Value* site = builder.getInt32(comparison.site);
    if (!comparison.guard_flags) {
        call_named(builder, hooks::compare, builder.getVoidTy(), {site, outcome, left, right});
        return;
    }
    Value* decided = call_named(builder, hooks::guard, builder.getInt32Ty(),
                                {site, builder.getInt32(*comparison.guard_flags), outcome, left, right});
    test.replaceUsesWithIf(builder.CreateIsNotNull(decided), [&](const Use& use) { return use.getUser() != outcome; });
}

} // namespace gridlens::ir
