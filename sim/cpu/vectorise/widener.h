// Whole-function vectorisation: builds, from one thread's function, one that runs a group of 16 to 64 threads in SIMD
// lanes. The input is reducible, in LCSSA form, and has only two-way branches.
//
// Values. Uniformity analysis (lane_shapes.h) classes each value as uniform, affine in the lane number, or varying.
// The first two stay scalar, as lane 0's value, and are spread into a vector only where a varying user needs one.
// In a group of several rows, an affine value also has a scalar gap between its rows. Varying values become vectors. An
// operation with no vector form, such as a library call, is scalarised: it runs in a loop over the active lanes. Each
// value gets an alloca, and mem2reg rebuilds SSA form afterwards.
//
// Control flow. It is if-converted: the blocks are linearised in reverse post-order, and each is predicated on a mask
// of the lanes that reached it. A branch splits its mask between its successors, and a phi becomes a blend on the
// edges that change it. A block with an empty mask is jumped over, so a uniform branch still skips its other side. A
// loop stays a loop, and repeats while any lane is in its header's mask; a lane that leaves early waits in the exit
// block's mask, and the LCSSA phis there keep its values. Lanes reconverge wherever their paths join.
//
// Memory. An access with unit stride or a uniform address is checked once for the group, and becomes one (masked)
// vector or scalar access for each row. The check is inline if the access needs no record or repeats an earlier
// block's, else a call of group_hooks::whole. Any other access, and any that fails that check, is a gather or scatter
// in group_hooks::each. A struct copy is checked there too, and then performed lane by lane.
//
// Hooks and calls. Guards and steps become updates of lane masks. A barrier leaves a marker, at which
// split_at_barriers.h later makes the function return. Warp functions, printf and assert are one call for
// the group. Running in lockstep equals running thread by thread only if the threads do not race, which
// fast/race_proof.h checks at run time.
#pragma once

#include "sim/compile/device_operations.h"
#include "sim/cpu/lower/count_hook.h"
#include "sim/cpu/vectorise/emitted.h"
#include "sim/cpu/vectorise/group_context.h"
#include "sim/cpu/vectorise/lane_shapes.h"
#include "sim/device/plan.h"

#include <llvm/IR/IRBuilder.h>

namespace gridlens::cpu {

/// Empty for an operation that the lanes' hook lacks.
std::optional<LaneAtomic> lane_atomic(const llvm::AtomicRMWInst& atomic);
/// Empty if only the running kernel knows it.
std::optional<std::uint64_t> fixed_length(const ir::AccessHook& range);

/// A failed assert, or a trap.
inline bool ends_thread(const llvm::Instruction& instruction) {
    const ir::OperationKind kind = ir::operation_of(&instruction).kind;
    return kind == ir::OperationKind::Assert || kind == ir::OperationKind::Trap;
}

class Widener {
public:
    Widener(const DevicePlan& plan, const KernelPlan& kernel, llvm::Function& thread, const LaneShapes& shapes,
            GroupShape shape, bool expects_proof);
    void run();

private:
    /// Values live in variables, which a later pass turns into SSA form.
    enum Form : std::uint8_t {
        FirstLane,
        AllLanes,
        Gap,
        IncomingFirstLane,
        IncomingAllLanes,
        IncomingGap,
        Mask,
        TrueLanes
    };
    /// Where a phi's value waits until its block runs.
    static Form incoming(Form form) { return static_cast<Form>(form + IncomingFirstLane); }
    llvm::AllocaInst* variable(const llvm::Value* of, Form form);
    llvm::Value* get(const llvm::Value* of, Form form);
    void set(const llvm::Value* of, Form form, llvm::Value* value);
    /// Says that a variable's value is no longer needed, so that it is not carried round a loop.
    void forget(const llvm::Value* of, Form form);
    llvm::SmallVector<Form, 3> forms_of(const llvm::Instruction& instruction) const;

    // Control flow: widen_control.cpp
    void emit_blocks(const llvm::Loop* loop);
    void emit_loop(const llvm::Loop& loop);
    void emit_block(llvm::BasicBlock& block);
    void emit_branch(llvm::BranchInst& branch);
    void take_edge(llvm::BranchInst& branch, unsigned edge, llvm::Value* lanes);
    /// The edge by which all the lanes that are still in a loop leave it at once, if the branch has one.
    std::optional<unsigned> common_exit(const llvm::BranchInst& branch) const;
    llvm::Value* usual_value(const llvm::PHINode& phi) const;
    void pass_to_phi(llvm::PHINode& phi, llvm::Value* value, llvm::Value* lanes);
    void when(llvm::Value* condition, llvm::function_ref<void()> body, bool is_rare = false);

    void either(llvm::Value* condition, llvm::function_ref<void()> if_true, llvm::function_ref<void()> if_false,
                bool is_rare = false);

    // Values: widen_values.cpp
    llvm::Value* scalar(llvm::Value* value);
    llvm::Value* vector(llvm::Value* value);
    /// See GroupShape. That of a pointer is in bytes.
    llvm::Value* gap(llvm::Value* value);
    llvm::Type* gap_type(const llvm::Value* value);
    llvm::Value* in_form(llvm::Value* value, Form form);
    llvm::Value* lanes_where(llvm::Value* condition);
    llvm::Value* as_mask(llvm::Value* flags);
    llvm::Value* as_lanes(llvm::Value* mask);
    llvm::Value* first_lane();
    llvm::Value* last_lane();
    llvm::Type* widened(llvm::Type* type) const { return llvm::FixedVectorType::get(type, lanes_); }
    Emitted emitted(llvm::Value* value) { return {&builder_, value}; }
    llvm::Value* context_field(llvm::Type* type, std::size_t offset);
    void emit(llvm::Instruction& instruction);
    llvm::Value* emit_scalar(llvm::Instruction& instruction);
    llvm::Value* emit_vector(llvm::Instruction& instruction);
    llvm::Value* emit_gap(llvm::Instruction& instruction);
    llvm::Value* emit_lane_by_lane(llvm::Instruction& instruction);
    llvm::AllocaInst* lane_array(unsigned number);
    llvm::Value* emit_division(llvm::BinaryOperator& division);
    llvm::Value* emit_saturation(llvm::CallInst& conversion);
    /// Null for a function that has no vector form.
    llvm::Value* emit_vector_call(llvm::CallInst& call);
    bool emit_hook(llvm::CallInst& call);

    // Barriers, warp functions, printf and assert: widen_calls.cpp
    bool emit_operation(llvm::CallInst& call);
    void emit_barrier(llvm::CallInst& call, BarrierOperation operation);
    void emit_warp_call(llvm::CallInst& call, WarpOperation operation);
    void emit_print(llvm::CallInst& call);
    void emit_failure(llvm::CallInst& call);
    void find_last_blocks();
    /// The lanes that wait in another block, and have something left to do.
    llvm::Value* lanes_elsewhere();
    /// `offset` is that of a field of LaneValues.
    llvm::Value* scratch_field(std::size_t offset);
    void pass_lanes(llvm::Value* values, std::size_t offset);

    // Comparisons, guards and steps: widen_guards.cpp
    void emit_guard(const ir::GuardHook& guard);
    /// The lowest and highest index of the active lanes, if `are_right`.
    struct Extremes {
        llvm::Value *lowest, *highest, *are_right;
    };
    Extremes extremes_in_row(llvm::Value* index, bool is_signed);
    /// Of all lanes, active or not.
    Extremes extremes_in_group(llvm::Value* index, bool is_signed);
    /// Whether it sets an affine number against a uniform one, so that the group's corners mostly settle it.
    bool is_threshold(const llvm::Value* condition) const;
    void emit_threshold(llvm::ICmpInst& comparison);
    void widen_span(llvm::Value* span, llvm::Value* index);
    void update_mask(std::size_t number, llvm::Value* lanes);

    // Memory: widen_accesses.cpp
    void emit_access(llvm::Instruction& access);
    void emit_unchecked_access(llvm::Instruction& access);
    llvm::Value* find_whole(ir::AccessHook& hook, std::uint32_t flags);
    /// Whether the access is the one that an earlier block made at this point. `cursor_field` is the offset of a field
    /// of GroupContext, which is moved on if so. `differences` must be 0 as well.
    llvm::Value* repeats_step(std::size_t cursor_field, std::uint64_t tag, llvm::Value* address, llvm::Value* gap,
                              llvm::Value* differences);
    void emit_scattered(llvm::Instruction& access, std::uint32_t flags);
    llvm::Value* call_each(ir::AccessHook& hook, std::uint32_t flags, llvm::Value* values);
    void emit_range(ir::AccessHook& hook);

    // Moving the values of a checked access: widen_moves.cpp
    /// `place` is where lane 0's bytes are. If it is null, `gather` puts the values in the scratch.
    void load_whole(llvm::LoadInst& load, llvm::Value* place, llvm::function_ref<void()> gather);
    void store_whole(llvm::StoreInst& store, llvm::Value* place);
    bool has_margins(const llvm::Instruction& access) const;
    llvm::Value* lanes_in_row(std::uint32_t row);
    llvm::Value* row_mask(std::uint32_t row);
    llvm::Value* row_place(llvm::Instruction& access, llvm::Value* place, std::uint32_t row);
    llvm::Value* row_of(llvm::Value* values, std::uint32_t row);
    void store_rows(llvm::StoreInst& store, llvm::Value* place, bool is_masked);
    llvm::Value* has_all_lanes();

    // Costs: widen_counts.cpp
    void emit_count(const CountHook& hook);

    const DevicePlan& plan_;
    const KernelPlan& kernel_;
    llvm::Function& thread_;
    const LaneShapes& shapes_;
    GroupShape shape_;
    std::uint32_t lanes_ = shape_.lanes();
    bool expects_proof_;
    llvm::Function* group_;
    llvm::IRBuilder<> builder_;
    std::vector<llvm::BasicBlock*> order_;
    llvm::SmallPtrSet<const llvm::BasicBlock*, 8> last_blocks_; ///< A lane that waits in one has as good as exited.
    llvm::DenseMap<std::pair<const llvm::Value*, unsigned>, llvm::AllocaInst*> variables_;
    llvm::DenseMap<unsigned, llvm::AllocaInst*> lane_arrays_;
    llvm::BasicBlock* loop_end_ = nullptr; ///< It follows the innermost loop that is being built.
    bool is_rare_ = false;                 ///< The code being built seldom runs.
    llvm::Value* mask_ = nullptr;          ///< The lanes in the block being built, as an i64.
};

} // namespace gridlens::cpu
