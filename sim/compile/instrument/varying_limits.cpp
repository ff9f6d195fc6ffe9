#include "sim/compile/instrument/varying_limits.h"

#include <llvm/IR/IntrinsicInst.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

class LimitReader {
public:
    LimitReader(unsigned of_index, const Dependence& dependence) : of_index_(of_index), dependence_(dependence) {}

    bool is_end(const Value* limit, bool is_clamped = false) {
        using namespace depends;
        while (isa<SExtInst, ZExtInst, TruncInst>(limit)) limit = cast<Instruction>(limit)->getOperand(0);
        if (--budget_ < 0) return false;
        if (is_clamp(limit)) {
            const auto* choice = cast<Instruction>(limit);
            const bool by_block = (dependence_.of(limit) & on_block) != 0;
            return any_of(choice->operands(), [&](const Value* side) {
                return side->getType() == limit->getType() && (is_length(side, by_block) || is_end(side, true));
            });
        }
        const auto* sum = dyn_cast<BinaryOperator>(limit);
        if (sum == nullptr || (sum->getOpcode() != Instruction::Add && sum->getOpcode() != Instruction::Sub))
            return false;
        if (isa<Constant>(sum->getOperand(1))) return is_end(sum->getOperand(0), is_clamped);
        // `col < n - row` cuts out a triangle, and `k < n - i` is a loop's own business unless it is clamped.
        const unsigned of_start = dependence_.of(sum->getOperand(1));
        const bool is_start = (of_start & on_thread) != 0 ? is_clamped && (of_index_ & on_position) == 0
                                                          : (of_start & (on_block | on_loop)) != 0;
        return sum->getOpcode() == Instruction::Sub && is_start &&
               is_length(sum->getOperand(0), (of_start & on_block) != 0);
    }

private:
    bool is_clamp(const Value* value) const {
        if (const auto* phi = dyn_cast<PHINode>(value)) return !dependence_.loops().isLoopHeader(phi->getParent());
        return isa<MinMaxIntrinsic, SelectInst>(value);
    }

    /// A constant is the data's length only beside something that blockIdx moves.
    bool is_length(const Value* value, bool by_block) const {
        const auto* constant = dyn_cast<ConstantInt>(value);
        if (constant != nullptr) return by_block && constant->getValue().sgt(1);
        return dependence_.of(value) == depends::on_argument;
    }

    unsigned of_index_;
    const Dependence& dependence_;
    int budget_ = 64;
};

} // namespace

bool is_end_of_data(const Value* limit, unsigned of_index, const Dependence& dependence) {
    using namespace depends;
    const unsigned of_limit = dependence.of(limit);
    if (((of_limit | of_index) & on_data) != 0 || (of_limit & (on_position | on_loop)) == 0) return false;
    return limit->getType()->isIntegerTy() && LimitReader(of_index, dependence).is_end(limit);
}

} // namespace gridlens::ir
