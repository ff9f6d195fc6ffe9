// Builds the group's function from the thread's. Blocks run one after another, each under a mask of its lanes.
#pragma once

#include "sim/cpu/vectorise/group_context.h"
#include "sim/cpu/vectorise/lane_shapes.h"
#include "sim/device/plan.h"

#include <llvm/IR/IRBuilder.h>

namespace gridlens::cpu {

/// Empty for an operation that the lanes' hook lacks.
std::optional<LaneAtomic> lane_atomic(const llvm::AtomicRMWInst& atomic);

class Widener {
public:
    Widener(const DevicePlan& plan, const KernelPlan& kernel, llvm::Function& thread, const LaneShapes& shapes,
            std::uint32_t lanes);
    void run();

private:
    /// Values live in variables, which a later pass turns into SSA form.
    enum Form : std::uint8_t { FirstLane, AllLanes, IncomingFirstLane, IncomingAllLanes, Mask };
    llvm::AllocaInst* variable(const llvm::Value* of, Form form);
    llvm::Value* get(const llvm::Value* of, Form form);
    void set(const llvm::Value* of, Form form, llvm::Value* value);
    /// Says that a variable's value is no longer needed, so that it is not carried round a loop.
    void forget(const llvm::Value* of, Form form);
    llvm::SmallVector<Form, 2> forms_of(const llvm::Instruction& instruction) const;

    // Control flow: widen_control.cpp
    void emit_blocks(const llvm::Loop* loop);
    void emit_loop(const llvm::Loop& loop);
    void emit_block(llvm::BasicBlock& block);
    void emit_branch(llvm::BranchInst& branch);
    void when(llvm::Value* condition, llvm::function_ref<void()> body, bool is_rare = false);

    void either(llvm::Value* condition, llvm::function_ref<void()> if_true, llvm::function_ref<void()> if_false);

    // Values: widen_values.cpp
    llvm::Value* scalar(llvm::Value* value);
    llvm::Value* vector(llvm::Value* value);
    llvm::Value* lanes_where(llvm::Value* condition);
    llvm::Value* as_lanes(llvm::Value* mask);
    llvm::Type* widened(llvm::Type* type) const { return llvm::FixedVectorType::get(type, lanes_); }
    llvm::Value* context_field(llvm::Type* type, std::size_t offset);
    void emit(llvm::Instruction& instruction);
    llvm::Value* emit_scalar(llvm::Instruction& instruction);
    llvm::Value* emit_vector(llvm::Instruction& instruction);
    llvm::Value* emit_lane_by_lane(llvm::Instruction& instruction);
    llvm::AllocaInst* lane_array(unsigned number);
    llvm::Value* emit_division(llvm::BinaryOperator& division);
    bool emit_hook(llvm::CallInst& call);
    void emit_guard(llvm::CallInst& call);
    void update_mask(std::size_t number, llvm::Value* lanes);

    // Memory: widen_accesses.cpp
    void emit_access(llvm::Instruction& access);
    void emit_unchecked_access(llvm::Instruction& access);
    llvm::Value* find_whole(llvm::CallInst& hook, std::uint32_t shape, std::uint64_t bytes);
    llvm::Value* call_each(llvm::Instruction& access, llvm::CallInst& hook, std::uint32_t shape);

    const DevicePlan& plan_;
    const KernelPlan& kernel_;
    llvm::Function& thread_;
    const LaneShapes& shapes_;
    std::uint32_t lanes_;
    llvm::Function* group_;
    llvm::IRBuilder<> builder_;
    std::vector<llvm::BasicBlock*> order_;
    llvm::DenseMap<std::pair<const llvm::Value*, unsigned>, llvm::AllocaInst*> variables_;
    llvm::DenseMap<unsigned, llvm::AllocaInst*> lane_arrays_;
    llvm::Value* mask_ = nullptr; ///< The lanes in the block being built, as an i64.
};

} // namespace gridlens::cpu
