#include "sim/cpu/vectorise/vectorise.h"

#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/gpu_calls.h"
#include "sim/cpu/lower/lower_for_cpu.h"
#include "sim/cpu/vectorise/widener.h"
#include "sim/device/hooks.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

/// Larger kernels take longer to compile in vectors than most launches take to run.
constexpr unsigned most_instructions = 4000;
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

void specialise(Function& function, Dim3 block) {
    const std::array sizes{block.x, block.y, block.z};
    for (CallInst* call : ir::instructions_of<CallInst>(function)) {
        StringRef name = ir::callee_name(call);
        // No guard is switched off here, so each gives back its own outcome.
        if (name == hooks::guard) call->replaceAllUsesWith(call->getArgOperand(3));
        if (name.consume_front("llvm.nvvm.atomic.load.")) {
            call->replaceAllUsesWith(IRBuilder<>(call).CreateAtomicRMW(
                name.starts_with("inc") ? AtomicRMWInst::UIncWrap : AtomicRMWInst::UDecWrap, call->getArgOperand(0),
                call->getArgOperand(1), Align(4), AtomicOrdering::Monotonic));
            call->eraseFromParent();
            continue;
        }
        if (!name.consume_front(built_in_prefix)) continue;
        std::optional<std::uint32_t> value;
        if (name == "warpsize") value = warp_size;
        if (name.starts_with("ntid.")) value = sizes.at(name.back() - 'x');
        if (name.starts_with("tid.") && sizes.at(name.back() - 'x') == 1) value = 0;
        if (!value) continue;
        call->replaceAllUsesWith(ConstantInt::get(call->getType(), *value));
        call->eraseFromParent();
    }
}

bool is_lane_type(const Type* type) {
    return type->isVoidTy() || type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() ||
           (type->isIntegerTy() && is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

bool can_widen_call(const CallInst& call, const LaneShapes& shapes) {
    StringRef name = ir::callee_name(&call);
    if (name.consume_front(built_in_prefix)) return name.starts_with("tid.") || name.contains("ctaid.");
    if (name == hooks::resolve) return shapes.of(&call).is_uniform();
    if (name == hooks::guard) {
        const auto* outcome = dyn_cast<ZExtInst>(call.getArgOperand(3));
        return isa<ConstantInt>(call.getArgOperand(3)) || (outcome != nullptr && outcome->getSrcTy()->isIntegerTy(1));
    }
    if (is_contained({hooks::read, hooks::write, hooks::atomic}, name)) {
        const bool is_volatile =
            (cast<ConstantInt>(call.getArgOperand(5))->getZExtValue() & hooks::access::is_volatile) != 0;
        return !is_volatile && shapes.of(call.getArgOperand(2)).is_uniform() && shapes.of(call.getArgOperand(3)).stride;
    }
    // One that is checked has a hook too, which is refused; the others set up local arrays.
    if (isa<MemIntrinsic>(call)) return true;
    if (name == hooks::step || name == hooks::mark || barrier_operation(name)) return true;
    if (name.starts_with("__nv_"))
        return none_of(call.args(), [](const Value* argument) { return argument->getType()->isPointerTy(); });
    return name.starts_with("llvm.") && !name.starts_with("llvm.nvvm.") && call.doesNotAccessMemory() &&
           !call.getType()->isVoidTy();
}

bool can_widen(const Instruction& instruction, const LaneShapes& shapes) {
    if (!is_lane_type(instruction.getType())) return false;
    if (const auto* call = dyn_cast<CallInst>(&instruction)) return can_widen_call(*call, shapes);
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
        return !load->getType()->isIntegerTy(1) || shapes.of(load).is_uniform();
    }
    if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
        const Type* type = store->getValueOperand()->getType();
        return is_lane_type(type) && !type->isIntegerTy(1);
    }
    if (const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction))
        return lane_atomic(*atomic) && access_hook_of(*atomic) != nullptr;
    if (const auto* local = dyn_cast<AllocaInst>(&instruction)) return local->isStaticAlloca();
    return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, PHINode, FreezeInst,
               BranchInst, ReturnInst>(instruction);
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

/// A loop around an atomic whose result is used may be a spin, which lanes in step would never leave.
bool may_spin(Function& function, const LoopInfo& loops) {
    return any_of(ir::instructions_of<AtomicRMWInst>(function), [&](const AtomicRMWInst* atomic) {
        return !atomic->use_empty() && loops.getLoopFor(atomic->getParent()) != nullptr;
    });
}

} // namespace

std::optional<VectorisedKernel> vectorise(const DevicePlan& plan, std::uint32_t kernel, Dim3 block) {
    const KernelPlan& kernel_plan = plan.kernels[kernel];
    if (kernel_plan.has_calls || kernel_plan.has_fence || kernel_plan.uses_heap ||
        kernel_plan.frame_bytes > largest_frame)
        return {};
    ir::OwnedModule owned = isolate_kernel(plan, kernel);
    Module& module = *owned.module;
    Function& thread = *module.getFunction(kernel_plan.body);
    specialise(thread, block);
    // A read whose value goes unused must still be checked, so it must outlast the tidying below.
    for (LoadInst* load : ir::instructions_of<LoadInst>(thread)) load->setVolatile(access_hook_of(*load) != nullptr);
    ir::run_passes(module, "function(instsimplify,dce,lower-switch)", nullptr);
    EliminateUnreachableBlocks(thread);
    ir::run_passes(module, "function(loop-simplify,lcssa)", nullptr);

    const GroupShape group = group_shape(block);
    const LaneShapes shapes(thread, group.in_rows);
    ReversePostOrderTraversal<const Function*> order(&thread);
    if (thread.getInstructionCount() > most_instructions ||
        containsIrreducibleCFG<const BasicBlock*>(order, shapes.loops()) ||
        !all_of(instructions(thread), [&](const Instruction& instruction) { return can_widen(instruction, shapes); }) ||
        may_spin(thread, shapes.loops())) {
        return {};
    }
    const Function* resolve = module.getFunction(hooks::resolve);
    const KernelTraits traits{
        group.lanes, atomic_use(thread, shapes.loops()), !shapes.loops().empty(),
        resolve != nullptr && !resolve->use_empty(),
        any_of(instructions(thread), [](const Instruction& at) { return barrier_operation(ir::callee_name(&at)); })};
    Widener(plan, kernel_plan, thread, shapes, group.lanes).run();
    thread.eraseFromParent();
    export_static_data(module);
    return VectorisedKernel{std::move(owned), traits};
}

} // namespace gridlens::cpu
