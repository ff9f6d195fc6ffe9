#include "sim/cpu/vectorise/obstacles.h"

#include "sim/compile/device_operations.h"
#include "sim/cpu/vectorise/widener.h"
#include "sim/text/words.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/IntrinsicInst.h>

namespace gridlens::cpu {
using namespace llvm;

// Each obstacle_in returns the words for Decline::what, or null if there is no obstacle.
namespace {

/// Larger kernels take longer to compile in vectors than most launches take to run.
constexpr unsigned most_instructions = 4000;
constexpr const char* unknown_operation = tr_later("an operation with no vector form");
constexpr const char* unknown_type = tr_later("a value that fits no vector lane");
constexpr const char* mixed_pointers = tr_later("a pointer whose buffer may differ between threads");
constexpr const char* remaining_call = tr_later("a call that cannot be inlined");

bool is_lane_type(const Type* type) {
    return type->isVoidTy() || type->isPointerTy() || type->isFloatTy() || type->isDoubleTy() ||
           (type->isIntegerTy() && is_contained({1U, 8U, 16U, 32U, 64U}, type->getIntegerBitWidth()));
}

const char* obstacle_in_operation(const ir::DeviceOperation& operation, const Instruction& instruction) {
    switch (operation.kind) {
    case ir::OperationKind::Barrier:
        return nullptr;
    case ir::OperationKind::BuiltIn:
        if (operation.built_in == ir::BuiltIn::Clock) return tr_later("a read of the clock");
        return operation.is_geometry() ? nullptr : tr_later("a special register");
    case ir::OperationKind::Maths:
        return any_of(cast<CallInst>(instruction).args(), [](const Value* at) { return at->getType()->isPointerTy(); })
                   ? tr_later("a maths function that takes a pointer")
                   : nullptr;
    case ir::OperationKind::Warp:
    case ir::OperationKind::Print:
    case ir::OperationKind::Trap:
        return nullptr;
    case ir::OperationKind::Assert:
        return all_of(cast<CallInst>(instruction).args(), [](const Value* at) { return isa<Constant>(at); })
                   ? nullptr
                   : unknown_operation;
    case ir::OperationKind::Allocate:
    case ir::OperationKind::Release:
        return tr_later("malloc or free");
    default:
        return unknown_operation;
    }
}

const char* obstacle_in_hook(const ir::HookCall& hook, const LaneShapes& shapes) {
    if (const auto* count = dyn_cast<CountHook>(&hook))
        return shapes.of(count->origin()).is_uniform() ? nullptr : mixed_pointers;
    if (const auto* guard = dyn_cast<ir::GuardHook>(&hook)) {
        const auto* outcome = dyn_cast<ZExtInst>(guard->outcome());
        const bool is_flag =
            isa<ConstantInt>(guard->outcome()) || (outcome != nullptr && outcome->getSrcTy()->isIntegerTy(1));
        return is_flag ? nullptr : unknown_operation;
    }
    if (const auto* access = dyn_cast<ir::AccessHook>(&hook)) {
        const bool is_volatile = (access->flags() & hooks::access::is_volatile) != 0;
        return is_volatile ? tr_later("a volatile access or a CAS loop") : nullptr;
    }
    // A SiteHook's operation is judged for itself.
    return isa<ir::StepHook, ir::SiteHook, ir::ResolveHook>(hook) ? nullptr : unknown_operation;
}

const char* obstacle_in_atomic(const AtomicRMWInst& atomic, const LaneShapes& shapes) {
    if (!lane_atomic(atomic) || access_hook_of(atomic) == nullptr) return unknown_operation;
    // It may be a spin, which lanes in step would never leave.
    const bool may_spin = !atomic.use_empty() && shapes.loops().getLoopFor(atomic.getParent()) != nullptr;
    return may_spin ? tr_later("a loop that uses an atomic's result") : nullptr;
}

const char* obstacle_in(const Instruction& instruction, const LaneShapes& shapes) {
    if (isa<AtomicCmpXchgInst>(instruction)) return tr_later("atomicCAS");
    const ir::DeviceOperation& operation = ir::operation_of(&instruction);
    if (operation.kind != ir::OperationKind::None) {
        if (const char* what = obstacle_in_operation(operation, instruction)) return what;
    }
    if (!is_lane_type(instruction.getType())) return unknown_type;
    if (operation.kind != ir::OperationKind::None || isa<MemIntrinsic>(instruction)) return nullptr;
    if (const auto* hook = dyn_cast<ir::HookCall>(&instruction)) return obstacle_in_hook(*hook, shapes);
    if (const auto* call = dyn_cast<CallInst>(&instruction)) {
        const bool is_pure = isa<IntrinsicInst>(call) && call->doesNotAccessMemory() && !call->getType()->isVoidTy();
        return is_pure ? nullptr : unknown_operation;
    }
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
        return !load->getType()->isIntegerTy(1) || shapes.of(load).is_uniform() ? nullptr : unknown_type;
    }
    if (const auto* store = dyn_cast<StoreInst>(&instruction)) {
        const Type* type = store->getValueOperand()->getType();
        return is_lane_type(type) && !type->isIntegerTy(1) ? nullptr : unknown_type;
    }
    if (const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction)) return obstacle_in_atomic(*atomic, shapes);
    if (const auto* local = dyn_cast<AllocaInst>(&instruction))
        return local->isStaticAlloca() ? nullptr : tr_later("a local array of varying size");
    if (isa<UnreachableInst>(instruction))
        return any_of(*instruction.getParent(), ends_thread) ? nullptr : unknown_operation;
    const bool is_plain = isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, PHINode,
                              FreezeInst, BranchInst, ReturnInst>(instruction);
    return is_plain ? nullptr : unknown_operation;
}

std::uint32_t span_of_sites(const Function& thread) {
    std::uint32_t lowest = ~std::uint32_t{0}, highest = 0;
    for (const Instruction& instruction : instructions(thread)) {
        const auto* hook = dyn_cast<ir::AccessHook>(&instruction);
        if (hook == nullptr) continue;
        lowest = std::min(lowest, hook->site());
        highest = std::max(highest, hook->site());
    }
    return highest - std::min(lowest, highest);
}

} // namespace

Decline find_planned_obstacle(Function& thread) {
    for (const CallInst* call : ir::instructions_of<CallInst>(thread)) {
        if (call->getCalledFunction() == nullptr || !call->getCalledFunction()->isDeclaration())
            return {remaining_call, ir::source_line(*call)};
    }
    for (const Instruction& instruction : instructions(thread)) {
        const ir::DeviceOperation& operation = ir::operation_of(&instruction);
        if (operation.uses_heap()) return {obstacle_in_operation(operation, instruction), ir::source_line(instruction)};
    }
    return {remaining_call};
}

std::optional<Decline> find_obstacle(const Function& thread, const LaneShapes& shapes) {
    for (const Instruction& instruction : instructions(thread)) {
        if (const char* what = obstacle_in(instruction, shapes)) return Decline{what, ir::source_line(instruction)};
    }
    if (thread.getInstructionCount() > most_instructions || span_of_sites(thread) >= tagged_sites)
        return Decline{tr_later("a very long kernel")};
    ReversePostOrderTraversal<const Function*> order(&thread);
    if (containsIrreducibleCFG<const BasicBlock*>(order, shapes.loops()))
        return Decline{tr_later("a jump into the middle of a loop")};
    return {};
}

} // namespace gridlens::cpu
