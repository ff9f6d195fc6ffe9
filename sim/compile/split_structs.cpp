#include "sim/compile/split_structs.h"

#include "sim/compile/ir_tools.h"

#include <llvm/IR/ValueHandle.h>

#include <algorithm>
#include <map>
#include <vector>

namespace gridlens::ir {
using namespace llvm;

namespace {

using FieldPath = std::vector<unsigned>;

class FieldFinder {
public:
    /// Code that it needs goes where the struct is made. A struct that is loaded, or returned by a call, stays.
    Value* field(Value* whole, const FieldPath& path) {
        if (path.empty()) return whole;
        if (auto* constant = dyn_cast<Constant>(whole))
            return field(constant->getAggregateElement(path.front()), {path.begin() + 1, path.end()});
        if (auto* insert = dyn_cast<InsertValueInst>(whole)) {
            const auto [index, rest] = std::ranges::mismatch(insert->getIndices(), path);
            return index == insert->idx_end() ? field(insert->getInsertedValueOperand(), {rest, path.end()})
                                              : field(insert->getAggregateOperand(), path);
        }
        if (auto* extract = dyn_cast<ExtractValueInst>(whole)) {
            FieldPath longer(extract->idx_begin(), extract->idx_end());
            longer.insert(longer.end(), path.begin(), path.end());
            return field(extract->getAggregateOperand(), longer);
        }
        WeakTrackingVH& made = made_[{whole, path}];
        if (made != nullptr) return made;
        IRBuilder<> builder(cast<Instruction>(whole)->getNextNode());
        if (auto* phi = dyn_cast<PHINode>(whole)) {
            PHINode* own = builder.CreatePHI(ExtractValueInst::getIndexedType(phi->getType(), path), 2);
            made = own;
            for (const Use& incoming : phi->incoming_values())
                own->addIncoming(field(incoming, path), phi->getIncomingBlock(incoming));
        } else if (auto* choice = dyn_cast<SelectInst>(whole)) {
            made = builder.CreateSelect(choice->getCondition(), field(choice->getTrueValue(), path),
                                        field(choice->getFalseValue(), path));
        } else {
            made = builder.CreateExtractValue(whole, path);
        }
        return made;
    }

private:
    std::map<std::pair<Value*, FieldPath>, WeakTrackingVH> made_;
};

} // namespace

void split_structs(Function& function) {
    FieldFinder finder;
    for (ExtractValueInst* extract : instructions_of<ExtractValueInst>(function)) {
        if (extract->getType()->isAggregateType()) continue;
        extract->replaceAllUsesWith(
            finder.field(extract->getAggregateOperand(), {extract->idx_begin(), extract->idx_end()}));
        extract->eraseFromParent();
    }

    // Structs that go round a loop keep each other in use, so they go all at once or not at all.
    const auto only_moves_struct = [](const Value* value) {
        return value->getType()->isAggregateType() &&
               isa<InsertValueInst, ExtractValueInst, PHINode, SelectInst>(value);
    };
    std::vector<Instruction*> moves = instructions_of(function);
    std::erase_if(moves, [&](const Instruction* instruction) { return !only_moves_struct(instruction); });
    if (!all_of(moves, [&](const Instruction* move) { return all_of(move->users(), only_moves_struct); })) return;
    for (Instruction* move : moves) move->dropAllReferences();
    for (Instruction* move : moves) move->eraseFromParent();
}

} // namespace gridlens::ir
