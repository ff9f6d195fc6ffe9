#include "sim/cpu/vectorise/vectorise.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/ir_tools.h"
#include "sim/compile/named_passes.h"
#include "sim/cpu/lower/lower_for_cpu.h"
#include "sim/cpu/vectorise/obstacles.h"
#include "sim/cpu/vectorise/widener.h"
#include "sim/text/words.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

constexpr std::uint64_t largest_frame = 16 << 10;

struct GroupShape {
    std::uint32_t lanes;
    bool in_rows;
};

/// Groups that stay within a row of the block have consecutive threadIdx.x, and so mostly consecutive addresses.
GroupShape group_shape(Dim3 block) {
    const bool is_one_row = block.x == block.count();
    for (const std::uint32_t lanes : {64U, 32U, 16U}) {
        if (block.x % lanes == 0 || (is_one_row && block.x > lanes / 2)) return {lanes, true};
    }
    return {block.count() > 16 ? 32U : 16U, is_one_row};
}

/// Puts in what the launch fixes: the block's size, and that no guard is switched off.
void specialise(Function& function, Dim3 block) {
    const std::array sizes{block.x, block.y, block.z};
    for (CallInst* call : ir::instructions_of<CallInst>(function)) {
        if (const auto* guard = dyn_cast<ir::GuardHook>(call)) call->replaceAllUsesWith(guard->outcome());
        const ir::DeviceOperation& operation = ir::operation_of(call);
        const std::uint32_t size = sizes.at(operation.axis);
        IRBuilder<> builder(call);
        Value* replacement = nullptr;
        if (operation.kind == ir::OperationKind::Atomic) replacement = ir::emit_atomic(builder, *call);
        if (operation.built_in == ir::BuiltIn::WarpSize) replacement = builder.getInt32(warp_size);
        if (operation.built_in == ir::BuiltIn::BlockSize) replacement = builder.getInt32(size);
        if (operation.built_in == ir::BuiltIn::ThreadIndex && size == 1) replacement = builder.getInt32(0);
        if (replacement == nullptr) continue;
        call->replaceAllUsesWith(replacement);
        call->eraseFromParent();
    }
}

/// Folds constants, and leaves only two-way branches and loops in LCSSA form, as the analysis and the widener need.
void canonicalise(Function& thread) {
    // A read whose value goes unused must still be checked, so it must outlast dead-code elimination.
    for (LoadInst* load : ir::instructions_of<LoadInst>(thread)) load->setVolatile(access_hook_of(*load) != nullptr);
    ir::run_passes(*thread.getParent(), "function(instsimplify,dce,lower-switch)", nullptr);
    EliminateUnreachableBlocks(thread);
    ir::run_passes(*thread.getParent(), "function(loop-simplify,lcssa)", nullptr);
}

AtomicUse atomic_use(Function& function, const LoopInfo& loops) {
    const std::vector<AtomicRMWInst*> atomics = ir::instructions_of<AtomicRMWInst>(function);
    if (atomics.empty()) return AtomicUse::None;
    const auto family = [](const AtomicRMWInst* atomic) {
        return std::pair(lane_atomic(*atomic) == LaneAtomic::Subtract ? LaneAtomic::Add : *lane_atomic(*atomic),
                         atomic->getType());
    };
    const LaneAtomic first = family(atomics.front()).first;
    if (first != LaneAtomic::Exchange && first < LaneAtomic::AddFloat &&
        all_of(
            atomics,
            [&](const AtomicRMWInst* atomic) {
                return atomic->use_empty() && family(atomic) == family(atomics.front());
            })) {
        return AtomicUse::AnyOrder;
    }
    const bool once = atomics.size() == 1 && loops.getLoopFor(atomics.front()->getParent()) == nullptr;
    return once ? AtomicUse::OnceEach : AtomicUse::Reordered;
}

KernelTraits traits_of(Function& thread, const LoopInfo& loops, std::uint32_t lanes) {
    KernelTraits traits{lanes, atomic_use(thread, loops), !loops.empty()};
    for (const Instruction& instruction : instructions(thread)) {
        traits.resolves_pointers |= isa<ir::ResolveHook>(instruction);
        traits.has_barriers |= ir::operation_of(&instruction).kind == ir::OperationKind::Barrier;
        if (isa<AtomicRMWInst>(instruction) && traits.first_atomic.line == 0)
            traits.first_atomic = ir::source_line(instruction);
    }
    return traits;
}

} // namespace

std::variant<VectorisedKernel, Decline> vectorise(const DevicePlan& plan, std::uint32_t kernel, Dim3 block) {
    const KernelPlan& kernel_plan = plan.kernels[kernel];
    if (kernel_plan.frame_bytes > largest_frame) return Decline{tr_later("more than 16 KB of local arrays")};
    ir::OwnedModule owned =
        isolate_kernel(plan, kernel, fmt::format("fast-kernel{}-{}x{}x{}", kernel, block.x, block.y, block.z));
    Module& module = *owned.module;
    Function& thread = *module.getFunction(kernel_plan.body);
    if (kernel_plan.has_calls || kernel_plan.has_fence || kernel_plan.uses_heap) return find_planned_obstacle(thread);

    // Before the analysis: a constant block size is what gives an index its stride.
    ir::run_named_pass(owned, "specialise", [&] { specialise(thread, block); });
    // Before the search for obstacles, so that code which those constants rule out is no obstacle.
    ir::run_named_pass(owned, "canonicalise", [&] { canonicalise(thread); });
    const GroupShape group = group_shape(block);
    const LaneShapes shapes(thread, group.in_rows);
    if (const auto obstacle = find_obstacle(thread, shapes)) return *obstacle;

    const KernelTraits traits = traits_of(thread, shapes.loops(), group.lanes);
    ir::run_named_pass(owned, "widen", [&] {
        Widener(plan, kernel_plan, thread, shapes, group.lanes).run();
        thread.eraseFromParent();
        export_static_data(module);
    });
    return VectorisedKernel{std::move(owned), traits};
}

} // namespace gridlens::cpu
