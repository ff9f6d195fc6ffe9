#include "sim/compile/instrument/guards.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/instrument/address_terms.h"
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/instrument/outcome_reach.h"
#include "sim/compile/instrument/varying_limits.h"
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
    GuardFinder(Function& function, KernelPlan& plan, const std::vector<Origin>& origins, const Dependence& dependence,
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
        work_and_shared_ = work_;
        for (const MemoryAccess& access : accesses) {
            const auto is_shared = [&](std::uint32_t origin) {
                return is_contained({OriginKind::Shared, OriginKind::DynamicShared}, origins[origin].kind);
            };
            if (any_of(access.origins, is_shared)) work_and_shared_.insert(access.instruction);
        }
    }

    std::optional<std::uint32_t> consider(CmpInst& comparison, std::uint32_t site) {
        const Sides sides = sides_of(comparison);
        if (comparison.isEquality() || ((sides.of_index | sides.of_limit) & depends::on_position) == 0) return {};
        std::optional<Effect> effect = effect_of(comparison, work_);
        if (!effect && meets_rule(sides) && work_and_shared_.size() > work_.size())
            effect = effect_of(comparison, work_and_shared_);
        return effect ? add(site, sides, *effect) : std::nullopt;
    }

    /// The `a` of `if (a && b) return` skips no work itself. One outcome leads to `b`, and the other past it.
    std::optional<std::uint32_t> consider_first_half(const GuardCandidate& first, const GuardCandidate& second) {
        const CmpInst& comparison = *first.instruction;
        const auto* branch = comparison.hasOneUser() ? dyn_cast<BranchInst>(comparison.user_back()) : nullptr;
        const BasicBlock* next = second.instruction->getParent();
        const std::uint32_t second_slot = *second.guard_flags & hooks::test::slot_mask;
        const Sides sides = sides_of(comparison);
        if (branch == nullptr || next->getSinglePredecessor() != branch->getParent() || comparison.isEquality() ||
            !meets_rule(sides) || !plan_.guards[second_slot].by_rule || plan_.guards[second_slot].ends_loop) {
            return {};
        }
        const auto flags = add(first.site, sides, {.stops_if_true = branch->getSuccessor(0) == next});
        if (flags) plan_.guards[*flags & hooks::test::slot_mask].second_half = second_slot;
        return flags;
    }

private:
    struct Sides {
        Value *index = nullptr, *limit = nullptr;
        unsigned of_index = 0, of_limit = 0;
        bool index_on_right = false, index_is_less = false;
        bool limit_varies = false; ///< It differs among threads, and is still the end of the data.
    };

    /// What the outcome that leads to less work does.
    struct Effect {
        bool stops_if_true = false, leaves_loop = false;
        InstructionSet skipped;
    };

    Sides sides_of(const CmpInst& comparison) const {
        const auto with_index = [&](bool on_right) {
            Sides sides{comparison.getOperand(on_right ? 1 : 0), comparison.getOperand(on_right ? 0 : 1)};
            sides.of_index = dependence_.of(sides.index);
            sides.of_limit = dependence_.of(sides.limit);
            sides.index_on_right = on_right;
            sides.index_is_less = operator_of(comparison).starts_with("<") != on_right;
            sides.limit_varies = (sides.of_index & (depends::on_position | depends::on_loop)) != 0 &&
                                 is_end_of_data(sides.limit, sides.of_index, dependence_);
            return sides;
        };
        const Sides usual = with_index(rank(comparison.getOperand(1)) > rank(comparison.getOperand(0)));
        const Sides other = with_index(!usual.index_on_right);
        return other.limit_varies && !usual.limit_varies ? other : usual;
    }

    static bool has_fixed_limit(const Sides& sides) {
        using namespace depends;
        return (sides.of_index & on_position) != 0 && (sides.of_index & on_data) == 0 &&
               (sides.of_limit & (on_position | on_data | on_loop)) == 0;
    }

    /// Whatever the buffers' lengths.
    static bool meets_rule(const Sides& sides) {
        return sides.limit_varies || (has_fixed_limit(sides) && ((sides.of_index & depends::on_block) != 0 ||
                                                                 (sides.of_limit & depends::on_argument) != 0));
    }

    std::optional<Effect> effect_of(const CmpInst& comparison, const InstructionSet& work) const {
        auto if_true = reach_of(comparison, true, work, dependence_.loops());
        auto if_false = reach_of(comparison, false, work, dependence_.loops());
        if (!if_true || !if_false) return {};
        // A thread that stays in a loop leaves it later, and so does what follows it too.
        if (if_true->repeats_loop && !if_false->repeats_loop) set_union(if_true->work, if_false->work);
        if (if_false->repeats_loop && !if_true->repeats_loop) set_union(if_false->work, if_true->work);
        if (if_true->work.size() == if_false->work.size()) return {};
        const bool stops_if_true = if_true->work.size() < if_false->work.size();
        const Reach& stopped = stops_if_true ? *if_true : *if_false;
        return Effect{stops_if_true,
                      dependence_.loops().getLoopFor(comparison.getParent()) != nullptr && !stopped.repeats_loop,
                      set_difference((stops_if_true ? if_false : if_true)->work, stopped.work)};
    }

    std::optional<std::uint32_t> add(std::uint32_t site, const Sides& sides, const Effect& effect) {
        using namespace depends;
        auto guard = find_if(plan_.guards, [&](const GuardPlan& known) { return known.site == site; });
        if (guard == plan_.guards.end()) {
            if (plan_.guards.size() > hooks::test::slot_mask) return {};
            guard = plan_.guards.insert(guard, {.site = site});
        }
        const bool ends_loop = effect.leaves_loop && (sides.of_index & on_loop) != 0;
        const bool passes_below = sides.index_is_less != effect.stops_if_true && sides.index->getType()->isIntegerTy();
        const unsigned position = sides.of_index | (sides.limit_varies ? sides.of_limit : 0);
        guard->ends_loop |= ends_loop;
        // A limit that varies does not say how far the grid has to reach.
        guard->is_upper_bound = passes_below && !sides.limit_varies;
        guard->axes |= position & axes;
        guard->by_block |= (position & on_block) != 0;
        guard->by_rule |= meets_rule(sides) && (passes_below || !sides.limit_varies);
        if (has_fixed_limit(sides)) match_lengths(*guard, sides.index, sides.limit, effect.skipped);
        for (const MemoryAccess& access : accesses_) {
            if (access.kind == SiteKind::Write && access.is_work && effect.skipped.contains(access.instruction)) {
                append_range(guard->written_origins, access.origins);
            }
        }
        return static_cast<std::uint32_t>(guard - plan_.guards.begin()) |
               (effect.stops_if_true ? hooks::test::stops_if_true : 0) | (ends_loop ? hooks::test::ends_loop : 0) |
               (sides.index_on_right ? hooks::test::index_on_right : 0);
    }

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
    InstructionSet work_, work_and_shared_;
};

} // namespace

std::vector<GuardCandidate> find_comparisons(Preparation& preparation, Function& function, const Dependence& dependence,
                                             const std::vector<MemoryAccess>& accesses) {
    GuardFinder finder(function, preparation.plan_of(function), preparation.plan.origins, dependence, accesses);
    std::vector<GuardCandidate> comparisons;
    for (CmpInst* comparison : instructions_of<CmpInst>(function)) {
        const auto site = site_of(preparation, *comparison);
        if (!site) continue;
        comparisons.push_back(
            {comparison, *site, preparation.is_kernel(function) ? finder.consider(*comparison, *site) : std::nullopt});
    }
    // Backwards, so that each part of `a && b && c` finds the next one settled.
    for (std::size_t next = comparisons.size(); next-- > 1;) {
        GuardCandidate& first = comparisons[next - 1];
        if (!first.guard_flags && comparisons[next].guard_flags)
            first.guard_flags = finder.consider_first_half(first, comparisons[next]);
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
