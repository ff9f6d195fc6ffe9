// Lays the blocks out in one line, and moves lanes and the values of phis along the edges.
#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/vectorise/vectorise.h"
#include "sim/cpu/vectorise/widener.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gridlens::cpu {
using namespace llvm;

Widener::Widener(const DevicePlan& plan, const KernelPlan& kernel, Function& thread, const LaneShapes& shapes,
                 GroupShape shape, bool expects_proof)
    : plan_(plan), kernel_(kernel), thread_(thread), shapes_(shapes), shape_(shape), expects_proof_(expects_proof),
      group_(Function::Create(thread.getFunctionType(), GlobalValue::ExternalLinkage, group_kernel_symbol,
                              thread.getParent())),
      builder_(BasicBlock::Create(thread.getContext(), "", group_)) {
    group_->addFnAttr(Attribute::NoUnwind);
    group_->addFnAttr(Attribute::NullPointerIsValid);
    // Or vectors are spilled across two cache lines.
    group_->addFnAttr(Attribute::getWithStackAlignment(thread.getContext(), Align(64)));
    append_range(order_, ReversePostOrderTraversal<Function*>(&thread));
    find_last_blocks();
}

void Widener::run() {
    set(&thread_.getEntryBlock(), Mask, context_field(builder_.getInt64Ty(), offsetof(GroupContext, lanes)));
    emit_blocks(nullptr);
    builder_.CreateRetVoid();
}

AllocaInst* Widener::variable(const Value* of, Form form) {
    AllocaInst*& place = variables_[{of, form}];
    if (place == nullptr) {
        IRBuilder<> entry(&group_->getEntryBlock(), group_->getEntryBlock().begin());
        Type* type = form >= Mask ? entry.getInt64Ty() : of->getType();
        if (form == Gap || form == IncomingGap) type = gap_type(of);
        place = entry.CreateAlloca(form == AllLanes || form == IncomingAllLanes ? widened(type) : type);
        if (form == Mask) entry.CreateStore(entry.getInt64(0), place);
    }
    return place;
}

Value* Widener::get(const Value* of, Form form) {
    return builder_.CreateLoad(variable(of, form)->getAllocatedType(), variable(of, form));
}

void Widener::set(const Value* of, Form form, Value* value) {
    builder_.CreateStore(value, variable(of, form));
}

void Widener::forget(const Value* of, Form form) {
    set(of, form, PoisonValue::get(variable(of, form)->getAllocatedType()));
}

SmallVector<Widener::Form, 3> Widener::forms_of(const Instruction& instruction) const {
    if (instruction.getType()->isVoidTy()) return {};
    const LaneShape shape = shapes_.of(&instruction);
    if (is_threshold(&instruction)) return {AllLanes, TrueLanes};
    if (!shape.stride) return {AllLanes};
    SmallVector<Form, 3> forms{FirstLane};
    if (shape.has_gap) forms.push_back(Gap);
    // Other strided values are spread out again where they are needed.
    if (shape.is_widened && isa<PHINode>(instruction)) forms.push_back(AllLanes);
    return forms;
}

void Widener::when(Value* condition, function_ref<void()> body, bool is_rare) {
    LLVMContext& context = builder_.getContext();
    BasicBlock* then = BasicBlock::Create(context, "", group_);
    BasicBlock* after = BasicBlock::Create(context, "", group_);
    builder_.CreateCondBr(condition, then, after, is_rare ? MDBuilder(context).createUnlikelyBranchWeights() : nullptr);
    builder_.SetInsertPoint(then);
    body();
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
}

void Widener::either(Value* condition, function_ref<void()> if_true, function_ref<void()> if_false, bool is_rare) {
    LLVMContext& context = builder_.getContext();
    BasicBlock* one = BasicBlock::Create(context, "", group_);
    BasicBlock* other = BasicBlock::Create(context, "", group_);
    BasicBlock* after = BasicBlock::Create(context, "", group_);
    builder_.CreateCondBr(condition, one, other, is_rare ? MDBuilder(context).createUnlikelyBranchWeights() : nullptr);
    for (const auto& [block, body] : {std::pair{one, if_true}, {other, if_false}}) {
        const SaveAndRestore rarity(is_rare_, is_rare_ || (is_rare && block == one));
        builder_.SetInsertPoint(block);
        body();
        builder_.CreateBr(after);
    }
    builder_.SetInsertPoint(after);
}

void Widener::emit_blocks(const Loop* loop) {
    for (BasicBlock* block : order_) {
        const Loop* own = shapes_.loops().getLoopFor(block);
        if (own == loop) {
            emit_block(*block);
        } else if (own != nullptr && own->getHeader() == block && own->getParentLoop() == loop) {
            emit_loop(*own);
        }
    }
}

void Widener::emit_loop(const Loop& loop) {
    LLVMContext& context = builder_.getContext();
    BasicBlock* head = BasicBlock::Create(context, "", group_);
    builder_.CreateBr(head);
    builder_.SetInsertPoint(head);
    BasicBlock* after = BasicBlock::Create(context, "", group_);
    const SaveAndRestore end(loop_end_, after);
    emit_blocks(&loop);

    BasicBlock* again = BasicBlock::Create(context, "", group_);
    builder_.CreateCondBr(builder_.CreateIsNotNull(get(loop.getHeader(), Mask)), again, after);
    builder_.SetInsertPoint(again);
    Value* place = field_address(builder_, group_->getArg(0), offsetof(ThreadContext, fuel));
    Value* fuel = builder_.CreateSub(builder_.CreateLoad(builder_.getInt32Ty(), place), builder_.getInt32(1));
    builder_.CreateStore(fuel, place);
    const auto poll = [&] {
        Value* must_end = ir::call_named(builder_, group_hooks::poll, builder_.getInt32Ty(), {group_->getArg(0)});
        when(builder_.CreateIsNotNull(must_end), [&] {
            builder_.CreateRetVoid();
            builder_.SetInsertPoint(BasicBlock::Create(context, "", group_));
        });
    };
    when(builder_.CreateIsNeg(fuel), poll, true);
    builder_.CreateBr(head);
    builder_.SetInsertPoint(after);
}

void Widener::emit_block(BasicBlock& block) {
    mask_ = get(&block, Mask);
    set(&block, Mask, builder_.getInt64(0));
    for (Instruction& instruction : block) {
        for (const Form form : forms_of(instruction)) {
            if (!isa<PHINode>(instruction)) {
                forget(&instruction, form);
                continue;
            }
            set(&instruction, form, get(&instruction, incoming(form)));
            forget(&instruction, incoming(form));
        }
    }
    const auto emit_body = [&] {
        for (Instruction& instruction : make_range(block.getFirstNonPHIIt(), block.getTerminator()->getIterator())) {
            emit(instruction);
            if (ends_thread(instruction)) return; // Its lanes are handed to no other block.
        }
        if (auto* branch = dyn_cast<BranchInst>(block.getTerminator())) emit_branch(*branch);
    };
    if (block.isEntryBlock()) {
        emit_body();
    } else {
        when(builder_.CreateIsNotNull(mask_), emit_body);
    }
}

/// What a join's phi has on most edges, if that is known where the paths fork: the value of a variable that only some
/// of them assign. It is passed on once, at the fork. Null if there is none.
Value* Widener::usual_value(const PHINode& phi) const {
    const BasicBlock* join = phi.getParent();
    const BasicBlock* fork = shapes_.dominators().getNode(join)->getIDom()->getBlock();
    if (shapes_.loops().getLoopFor(fork) != shapes_.loops().getLoopFor(join)) return nullptr;
    Value* usual = nullptr;
    for (Value* value : phi.incoming_values()) {
        const bool is_known = shapes_.dominators().dominates(value, fork->getTerminator());
        if (is_known && count(phi.incoming_values(), value) > count(phi.incoming_values(), usual)) usual = value;
    }
    return usual;
}

/// `lanes` is null if no other lane's value is still needed.
void Widener::pass_to_phi(PHINode& phi, Value* value, Value* lanes) {
    for (const Form form : forms_of(phi)) {
        Value* passed = in_form(value, form);
        if (lanes != nullptr) {
            Value* arrives = form == AllLanes ? as_lanes(lanes) : builder_.CreateIsNotNull(lanes);
            passed = builder_.CreateSelect(arrives, passed, get(&phi, incoming(form)));
        }
        set(&phi, incoming(form), passed);
    }
}

void Widener::take_edge(BranchInst& branch, unsigned edge, Value* lanes) {
    BasicBlock* target = branch.getSuccessor(edge);
    set(target, Mask, builder_.CreateOr(get(target, Mask), lanes));
    const auto value_for = [&](const PHINode& phi) { return phi.getIncomingValueForBlock(branch.getParent()); };
    const auto pass_all = [&](Value* arriving) {
        for (PHINode& phi : target->phis()) {
            if (value_for(phi) != usual_value(phi)) pass_to_phi(phi, value_for(phi), arriving);
        }
    };
    if (shapes_.loops().isLoopHeader(target) ||
        (target->getSinglePredecessor() != nullptr && shapes_.lanes_arrive_together(*target)))
        return pass_all(nullptr);
    const bool blends = any_of(target->phis(), [&](const PHINode& phi) {
        return value_for(phi) != usual_value(phi) && is_contained(forms_of(phi), AllLanes);
    });
    if (!blends || shapes_.loops().getLoopFor(branch.getParent()) == nullptr) return pass_all(lanes);
    // A blend takes several instructions for each vector, and in a loop mostly all lanes come this way, or none.
    if (branch.isConditional()) return when(builder_.CreateIsNotNull(lanes), [&] { pass_all(lanes); });
    either(has_all_lanes(), [&] { pass_all(nullptr); }, [&] { pass_all(lanes); });
}

std::optional<unsigned> Widener::common_exit(const BranchInst& branch) const {
    const Loop* loop = shapes_.loops().getLoopFor(branch.getParent());
    if (loop == nullptr || !shapes_.of(branch.getCondition()).is_uniform() ||
        !shapes_.dominators().dominates(branch.getParent(), loop->getLoopLatch()))
        return {};
    if (!loop->contains(branch.getSuccessor(0))) return 0;
    return loop->contains(branch.getSuccessor(1)) ? std::nullopt : std::optional(1U);
}

void Widener::emit_branch(BranchInst& branch) {
    for (const DomTreeNode* later : shapes_.dominators().getNode(branch.getParent())->children()) {
        for (PHINode& phi : later->getBlock()->phis()) {
            if (Value* usual = usual_value(phi)) pass_to_phi(phi, usual, nullptr);
        }
    }
    if (!branch.isConditional()) return take_edge(branch, 0, mask_);
    if (const std::optional<unsigned> exit = common_exit(branch)) {
        Value* condition = scalar(branch.getCondition());
        when(*exit == 0 ? condition : builder_.CreateNot(condition), [&] {
            take_edge(branch, *exit, mask_);
            builder_.CreateBr(loop_end_);
            builder_.SetInsertPoint(BasicBlock::Create(builder_.getContext(), "", group_));
        });
        return take_edge(branch, 1 - *exit, mask_);
    }
    Value* lanes = lanes_where(branch.getCondition());
    Value* others = shapes_.of(branch.getCondition()).is_uniform()
                        ? builder_.CreateSelect(scalar(branch.getCondition()), builder_.getInt64(0), mask_)
                        : builder_.CreateXor(mask_, lanes);
    take_edge(branch, 0, lanes);
    take_edge(branch, 1, others);
}

} // namespace gridlens::cpu
