#include "cuda/leeway.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/hook_calls.h"
#include "sim/compile/ir_tools.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>

namespace gridlens::gpu {
using namespace llvm;

namespace {

/// A shuffle is not among these: what it reads from a lane that takes no part is undefined.
bool gives_fixed_result(const CallInst& call) {
    const ir::DeviceOperation& operation = ir::operation_of(&call);
    switch (operation.kind) {
    case ir::OperationKind::None:
        return isa<IntrinsicInst, ir::HookCall>(call);
    case ir::OperationKind::BuiltIn:
        return operation.is_geometry() || operation.built_in == ir::BuiltIn::WarpSize;
    case ir::OperationKind::Warp:
        return is_contained({WarpOperation::Ballot, WarpOperation::All, WarpOperation::Any, WarpOperation::Uniform,
                             WarpOperation::MatchAny, WarpOperation::MatchAll},
                            operation.warp);
    default:
        return operation.kind == ir::OperationKind::Barrier;
    }
}

/// What a pointer leads to: an origin's number, a thread's own variable, or the argument block. Null if unknown.
const Value* memory_behind(const Value* pointer) {
    const Value* object = getUnderlyingObject(pointer, 0);
    if (const auto* hook = dyn_cast<ir::AccessHook>(object)) {
        // Some accesses to a thread's own array have no hook, so it goes by the one name that all have.
        const auto* own = dyn_cast<AllocaInst>(getUnderlyingObject(hook->base(), 0));
        return own != nullptr ? static_cast<const Value*>(own) : dyn_cast<ConstantInt>(hook->origin());
    }
    return isa<AllocaInst, llvm::Argument, GlobalVariable>(object) ? object : nullptr;
}

/// Follows loose values, those that CUDA does not fix, through one kernel's arithmetic and memory.
class LooseValues {
public:
    explicit LooseValues(const Function& body) {
        for (const Instruction& instruction : instructions(body)) {
            if (const auto* whole = dyn_cast<MemIntrinsic>(&instruction))
                filled_.insert(memory_behind(whole->getRawDest()));
        }
        std::size_t known = 0;
        do {
            known = values_.size() + memory_.size();
            for (const Instruction& instruction : instructions(body)) visit(instruction);
        } while (!is_everywhere_ && known != values_.size() + memory_.size());
    }

    Leeway leeway() const {
        Leeway found{.is_everywhere = is_everywhere_};
        for (const Value* memory : memory_) {
            if (const auto* origin = dyn_cast_or_null<ConstantInt>(memory))
                found.origins.insert(static_cast<std::uint32_t>(origin->getZExtValue()));
        }
        return found;
    }

private:
    bool is_loose(const Value* value) const { return values_.contains(value); }

    /// No check sees the reading of a thread's own array before it is set.
    bool may_be_unset(const Value* memory) const { return isa<AllocaInst>(memory) && !filled_.contains(memory); }

    bool holds_loose(const Value* pointer) const {
        const Value* memory = memory_behind(pointer);
        if (is_loose(pointer)) return true;
        return memory == nullptr ? !memory_.empty() : memory_.contains(memory) || may_be_unset(memory);
    }

    void store(const Value* pointer, bool value_is_loose) {
        const Value* memory = memory_behind(pointer);
        is_everywhere_ |= is_loose(pointer) || (value_is_loose && memory == nullptr);
        if (value_is_loose) memory_.insert(memory);
    }

    /// Integer updates of one kind end alike in any order.
    bool commutes(const AtomicRMWInst& update) {
        const auto kind = update.getOperation() == AtomicRMWInst::Sub ? AtomicRMWInst::Add : update.getOperation();
        return !update.isFloatingPointOperation() && kind != AtomicRMWInst::Xchg &&
               updates_.try_emplace(memory_behind(update.getPointerOperand()), kind).first->second == kind;
    }

    bool visit_call(const CallInst& call, bool has_loose_operand) {
        if (const auto* hook = dyn_cast<ir::AccessHook>(&call))
            return is_loose(hook->address()) || (hook->is_range() && is_loose(hook->bytes()));
        if (const auto* whole = dyn_cast<MemIntrinsic>(&call)) {
            const auto* copy = dyn_cast<MemTransferInst>(whole);
            store(whole->getRawDest(), has_loose_operand || (copy != nullptr && holds_loose(copy->getRawSource())));
            return false;
        }
        if (gives_fixed_result(call)) return has_loose_operand;
        const ir::OperationKind kind = ir::operation_of(&call).kind;
        for (const Value* argument : call.args()) {
            if (argument->getType()->isPointerTy() && kind != ir::OperationKind::Print &&
                kind != ir::OperationKind::Assert)
                store(argument, true); // As sincosf and atomicInc do.
        }
        return true;
    }

    bool result_is_loose(const Instruction& instruction) {
        const bool has_loose_operand =
            any_of(instruction.operands(), [&](const Value* operand) { return is_loose(operand); });
        if (const auto* call = dyn_cast<CallInst>(&instruction)) return visit_call(*call, has_loose_operand);
        if (const auto* load = dyn_cast<LoadInst>(&instruction))
            return !load->isSimple() || holds_loose(load->getPointerOperand());
        if (const auto* write = dyn_cast<StoreInst>(&instruction)) {
            store(write->getPointerOperand(),
                  has_loose_operand || !write->isSimple() || write->getValueOperand()->getType()->isPointerTy());
            return false;
        }
        if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) {
            const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
            store(instruction.getOperand(0), has_loose_operand || update == nullptr || !commutes(*update));
            return true;
        }
        is_everywhere_ |= has_loose_operand && instruction.isTerminator();
        return has_loose_operand || isa<PtrToIntInst>(instruction) || instruction.getOpcode() == Instruction::FRem;
    }

    void visit(const Instruction& instruction) {
        if (result_is_loose(instruction)) values_.insert(&instruction);
    }

    std::set<const Value*> values_, memory_, filled_;
    std::map<const Value*, AtomicRMWInst::BinOp> updates_;
    bool is_everywhere_ = false;
};

} // namespace

std::vector<Leeway> find_leeway(const Module& module, const DevicePlan& plan) {
    std::vector<Leeway> all;
    all.reserve(plan.kernels.size());
    for (const KernelPlan& kernel : plan.kernels) {
        all.push_back(kernel.has_calls ? Leeway{.is_everywhere = true}
                                       : LooseValues(*module.getFunction(kernel.body)).leeway());
    }
    return all;
}

} // namespace gridlens::gpu
