#include "sim/cpu/vectorise/vectorise.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/named_passes.h"
#include "sim/compile/split_structs.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/lower/lower_for_cpu.h"
#include "sim/cpu/lower/split_at_barriers.h"
#include "sim/cpu/vectorise/group_layout.h"
#include "sim/cpu/vectorise/obstacles.h"
#include "sim/cpu/vectorise/steering.h"
#include "sim/cpu/vectorise/widener.h"
#include "sim/text/words.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <bit>

namespace gridlens::cpu {
using namespace llvm;

namespace {

constexpr std::uint64_t largest_frame = 16 << 10;
/// It ends in LCSSA form, so that a value is stored for a later barrier after its loop, and not in each pass.
constexpr const char* group_kernel_passes =
    "function(mem2reg,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,correlated-propagation,jump-threading,"
    "loop-mssa(licm),instcombine<no-verify-fixpoint>,simplifycfg,adce,lcssa)";

/// Null for a register that is not known from the block's size and the thread's place in it.
Value* special_register(IRBuilder<>& builder, const ir::DeviceOperation& operation, Dim3 block) {
    const std::array sizes{block.x, block.y, block.z};
    const std::uint32_t size = sizes.at(operation.axis);
    if (operation.built_in == ir::BuiltIn::WarpSize) return builder.getInt32(warp_size);
    if (operation.built_in == ir::BuiltIn::BlockSize) return builder.getInt32(size);
    if (operation.built_in == ir::BuiltIn::ThreadIndex && size == 1) return builder.getInt32(0);
    if (operation.built_in < ir::BuiltIn::Lane || operation.built_in > ir::BuiltIn::LanesFrom) return nullptr;

    Value* flat = builder.getInt32(0);
    for (int axis = 2; axis >= 0; --axis) {
        if (sizes.at(axis) == 1) continue;
        const std::string name = fmt::format("llvm.nvvm.read.ptx.sreg.tid.{}", "xyz"[axis]);
        flat = builder.CreateAdd(builder.CreateMul(flat, builder.getInt32(sizes.at(axis))),
                                 ir::call_named(builder, name.c_str(), builder.getInt32Ty(), {}));
    }
    return read_lane_register(builder, operation.built_in, flat);
}

/// Puts in what the launch fixes: the block's size, and that no guard is switched off.
void specialise(Function& function, Dim3 block) {
    for (Instruction* instruction : ir::instructions_of(function)) {
        if (const auto* guard = dyn_cast<ir::GuardHook>(instruction)) instruction->replaceAllUsesWith(guard->outcome());
        const ir::DeviceOperation& operation = ir::operation_of(instruction);
        // The proof knows no hand-overs. Threads that pass it need no fence.
        if (operation.kind == ir::OperationKind::Fence) {
            instruction->eraseFromParent();
            continue;
        }
        IRBuilder<> builder(instruction);
        Value* replacement = operation.kind == ir::OperationKind::Atomic
                                 ? ir::emit_atomic(builder, cast<CallInst>(*instruction))
                                 : special_register(builder, operation, block);
        if (replacement == nullptr) continue;
        instruction->replaceAllUsesWith(replacement);
        instruction->eraseFromParent();
    }
}

/// Folds constants, and leaves only two-way branches and loops in LCSSA form, as the analysis and the widener need.
void canonicalise(Function& thread) {
    // A read whose value goes unused must still be checked, so it must outlast dead-code elimination.
    for (LoadInst* load : ir::instructions_of<LoadInst>(thread)) load->setVolatile(access_hook_of(*load) != nullptr);
    EliminateUnreachableBlocks(thread);
    ir::split_structs(thread);
    ir::run_passes(*thread.getParent(), "function(instsimplify,dce,lower-switch)", nullptr);
    EliminateUnreachableBlocks(thread);
    ir::run_passes(*thread.getParent(), "function(loop-simplify,lcssa)", nullptr);
}

MemoryUse use_by(const ir::AccessHook& hook, const AtomicRMWInst* atomic) {
    namespace bits = hooks::access;
    std::uint64_t bytes = bits::size(hook.flags());
    if (hook.is_range()) bytes = fixed_length(hook).value_or(1);
    MemoryUse use;
    use.shift = std::min(use.shift, std::countr_zero(bytes | (bits::alignment_mask(hook.flags()) + 1)));
    if (atomic == nullptr) {
        ((hook.flags() & bits::writes) != 0 ? use.writes : use.reads) = true;
        return use;
    }
    const LaneAtomic operation = *lane_atomic(*atomic);
    use.atomic = {operation == LaneAtomic::Subtract ? LaneAtomic::Add : operation, bits::size(hook.flags())};
    use.uses_results = !atomic->use_empty();
    use.commutes = !use.uses_results && operation != LaneAtomic::Exchange && operation < LaneAtomic::AddFloat;
    return use;
}

KernelTraits traits_of(Function& thread, const DevicePlan& plan, const LoopInfo& loops, GroupShape group) {
    KernelTraits traits{.group = group,
                        .uses = std::vector<MemoryUse>(plan.origins.size()),
                        .has_loops = !loops.empty(),
                        .syncs_warps = calls_warp_function(thread, WarpOperation::Sync),
                        .steering = steering_origins(thread)};
    for (const Instruction& instruction : instructions(thread)) {
        const ir::OperationKind kind = ir::operation_of(&instruction).kind;
        traits.resolves_pointers |= isa<ir::ResolveHook>(instruction);
        traits.has_barriers |= kind == ir::OperationKind::Barrier;
        traits.has_warp_functions |= kind == ir::OperationKind::Warp;
        traits.needs_undo |=
            kind == ir::OperationKind::Warp || kind == ir::OperationKind::Print || ends_thread(instruction);
        const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction);
        if (atomic != nullptr && !traits.first_atomic) traits.first_atomic = ir::source_line(instruction);

        const auto* hook = dyn_cast<ir::AccessHook>(&instruction);
        if (hook != nullptr && !hook->is_range()) continue; // It counts at its access.
        if (isa<LoadInst, StoreInst, AtomicRMWInst>(instruction)) hook = access_hook_of(instruction);
        if (hook == nullptr) continue;
        const auto* origin = dyn_cast<ConstantInt>(hook->origin());
        const bool is_known = origin != nullptr && origin->getZExtValue() < traits.uses.size();
        (is_known ? traits.uses[origin->getZExtValue()] : traits.unknown_use).add(use_by(*hook, atomic));
    }
    return traits;
}

} // namespace

std::variant<VectorisedKernel, Decline> vectorise(const DevicePlan& plan, std::uint32_t kernel, Dim3 block,
                                                  bool expects_proof) {
    const KernelPlan& kernel_plan = plan.kernels[kernel];
    if (kernel_plan.frame_bytes > largest_frame) return Decline{tr_later("more than 16 KB of local arrays")};
    ir::OwnedModule owned =
        isolate_kernel(plan, kernel, fmt::format("fast-kernel{}-{}x{}x{}", kernel, block.x, block.y, block.z));
    Module& module = *owned.module;
    Function& thread = *module.getFunction(kernel_plan.body);
    if (kernel_plan.has_calls || kernel_plan.uses_heap) return find_planned_obstacle(thread);

    // Before the analysis: a constant block size is what gives an index its stride.
    ir::run_named_pass(owned, "specialise", [&] { specialise(thread, block); });
    // Before the search for obstacles, so that code which those constants rule out is no obstacle.
    ir::run_named_pass(owned, "canonicalise", [&] { canonicalise(thread); });
    const GroupLayout layout = choose_layout(thread, block, plan.cost != nullptr);
    const LaneShapes shapes(thread, layout.position);
    if (const auto obstacle = find_obstacle(thread, shapes)) return *obstacle;

    KernelTraits traits = traits_of(thread, plan, shapes.loops(), layout.shape);
    traits.needs_undo |= kernel_plan.has_fence;
    ir::run_named_pass(owned, "widen", [&] {
        Widener(plan, kernel_plan, thread, shapes, layout.shape, expects_proof).run();
        thread.eraseFromParent();
        export_static_data(module);
    });
    // LLVM optimises loops only while each has one way in, which a barrier in it ends.
    ir::run_named_pass(owned, "simplify", [&] { ir::run_passes(module, group_kernel_passes, nullptr); });
    ir::run_named_pass(owned, "split_at_barriers",
                       [&] { traits.frame_bytes = split_at_barriers(*module.getFunction(group_kernel_symbol)); });
    return VectorisedKernel{std::move(owned), std::move(traits)};
}

} // namespace gridlens::cpu
