#include "sim/compile/instrument/outcome_reach.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>

#include <map>
#include <set>

namespace gridlens::ir {
using namespace llvm;

namespace {

constexpr std::size_t most_states = 20'000;

/// The values that are certain on one path.
using Facts = std::map<const Value*, ConstantInt*>;

ConstantInt* value_of(Value* value, const Facts& facts) {
    if (auto* constant = dyn_cast<ConstantInt>(value)) return constant;
    const auto found = facts.find(value);
    return found == facts.end() ? nullptr : found->second;
}

ConstantInt* evaluate(const Instruction& instruction, const Facts& facts) {
    if (!instruction.getType()->isIntegerTy() || !isa<CastInst, ICmpInst, BinaryOperator, SelectInst>(instruction)) {
        return nullptr;
    }
    SmallVector<Constant*, 3> operands;
    for (Value* operand : instruction.operands()) operands.push_back(value_of(operand, facts));
    if (isa<SelectInst>(instruction)) {
        return operands[0] == nullptr ? nullptr
                                      : cast_or_null<ConstantInt>(operands[operands[0]->isOneValue() ? 1 : 2]);
    }
    for (Constant* operand : operands) {
        if (operand == nullptr) continue;
        if (instruction.getOpcode() == Instruction::And && operand->isZeroValue()) return cast<ConstantInt>(operand);
        // For `a | b` of widened bools only non-zero matters, and 1 stands for that.
        const bool joins_bools =
            instruction.getOpcode() == Instruction::Or && all_of(instruction.operands(), [](const Value* side) {
                return (isa<ZExtInst>(side) ? cast<ZExtInst>(side)->getSrcTy() : side->getType())->isIntegerTy(1);
            });
        if (joins_bools && operand->isOneValue()) return cast<ConstantInt>(operand);
    }
    if (is_contained(operands, nullptr)) return nullptr;
    return dyn_cast_or_null<ConstantInt>(
        ConstantFoldInstOperands(const_cast<Instruction*>(&instruction), operands, instruction.getDataLayout()));
}

void learn(Facts& facts, const Value* value, ConstantInt* known) {
    if (known != nullptr) {
        facts[value] = known;
    } else {
        facts.erase(value);
    }
}

class Walk {
public:
    Walk(const CmpInst& comparison, const InstructionSet& work, const LoopInfo& loops)
        : comparison_(comparison), work_(work), loops_(loops) {}

    std::optional<Reach> run(bool outcome) {
        follow(comparison_.getNextNode(), {{&comparison_, ConstantInt::getBool(comparison_.getContext(), outcome)}});
        while (!pending_.empty()) {
            if (seen_.size() > most_states) return {};
            const State* state = pending_.back();
            pending_.pop_back();
            follow(state->first->getFirstNonPHI(), state->second);
        }
        return std::move(reach_);
    }

private:
    using State = std::pair<const BasicBlock*, Facts>;

    void follow(const Instruction* at, Facts facts) {
        for (; !at->isTerminator(); at = at->getNextNode()) {
            if (at == &comparison_) return;
            if (work_.contains(at)) reach_.work.insert(at);
            learn(facts, at, evaluate(*at, facts));
        }
        const auto* branch = dyn_cast<BranchInst>(at);
        const ConstantInt* decided =
            branch != nullptr && branch->isConditional() ? value_of(branch->getCondition(), facts) : nullptr;
        for (unsigned edge = 0; edge < at->getNumSuccessors(); ++edge) {
            if (decided == nullptr || edge == (decided->isOne() ? 0 : 1))
                enter(*at->getParent(), *at->getSuccessor(edge), facts);
        }
    }

    void enter(const BasicBlock& from, const BasicBlock& to, const Facts& facts) {
        const Loop* loop = loops_.getLoopFor(comparison_.getParent());
        if (loop != nullptr && &to == loop->getHeader() && loop->contains(&from)) reach_.repeats_loop = true;
        Facts next = facts;
        std::erase_if(next, [](const auto& fact) {
            const auto* defined = cast<Instruction>(fact.first);
            return !defined->isUsedOutsideOfBlock(defined->getParent());
        });
        for (const PHINode& phi : to.phis()) {
            // Only flags: following counters would unroll the loop, and following indices would multiply the paths.
            ConstantInt* known = value_of(phi.getIncomingValueForBlock(&from), facts);
            const bool is_counter = loops_.isLoopHeader(&to) && phi.getType()->getScalarSizeInBits() > 8;
            learn(next, &phi,
                  known != nullptr && !is_counter && known->getValue().ule(1) && is_flag(phi) ? known : nullptr);
        }
        if (const auto [state, is_new] = seen_.insert({&to, std::move(next)}); is_new) pending_.push_back(&*state);
    }

    static bool is_flag(const PHINode& phi) {
        return phi.getType()->getScalarSizeInBits() <= 8 || any_of(phi.users(), [](const User* user) {
                   return isa<ICmpInst>(user) && cast<ICmpInst>(user)->isEquality();
               });
    }

    const CmpInst& comparison_;
    const InstructionSet& work_;
    const LoopInfo& loops_;
    std::set<State> seen_;
    std::vector<const State*> pending_;
    Reach reach_;
};

} // namespace

std::optional<Reach> reach_of(const CmpInst& comparison, bool outcome, const InstructionSet& work,
                              const LoopInfo& loops) {
    return Walk(comparison, work, loops).run(outcome);
}

} // namespace gridlens::ir
