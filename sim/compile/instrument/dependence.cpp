#include "sim/compile/instrument/dependence.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/ir_tools.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/ValueTracking.h>

namespace gridlens::ir {
using namespace llvm;
using namespace depends;

namespace {

constexpr unsigned unknown = on_data | on_position;

unsigned of_built_in(const DeviceOperation& operation) {
    const unsigned axis = on_x << operation.axis;
    const BuiltIn which = operation.built_in;
    if (which == BuiltIn::ThreadIndex || which == BuiltIn::Lane) return on_thread | axis;
    if (which == BuiltIn::BlockIndex) return on_block | axis;
    return operation.is_geometry() || which == BuiltIn::WarpSize ? 0 : unknown;
}

const Value* condition_of(const BasicBlock& block) {
    const Instruction* last = block.getTerminator();
    if (const auto* branch = dyn_cast<BranchInst>(last))
        return branch->isConditional() ? branch->getCondition() : nullptr;
    return isa<SwitchInst>(last) ? last->getOperand(0) : nullptr;
}

} // namespace

Dependence::Dependence(Function& function, bool is_kernel)
    : is_kernel_(is_kernel), dominators_(function), loops_(dominators_) {
    const ReversePostOrderTraversal<Function*> order(&function);
    for (bool changed = true; changed;) {
        changed = false;
        for (const BasicBlock* block : order) {
            for (const Instruction& instruction : *block) {
                const unsigned flags = of(&instruction) | compute(instruction);
                changed |= std::exchange(known_[&instruction], flags) != flags;
            }
        }
    }
}

unsigned Dependence::of(const Value* value) const {
    if (isa_and_nonnull<llvm::Argument>(value)) return is_kernel_ ? on_argument : unknown;
    return known_.lookup(value);
}

unsigned Dependence::of_merge(const PHINode& phi) const {
    if (phi.hasConstantValue() != nullptr) return 0;
    if (loops_.isLoopHeader(phi.getParent())) return on_loop;
    unsigned flags = of(condition_of(*dominators_.getNode(phi.getParent())->getIDom()->getBlock()));
    for (const BasicBlock* from : phi.blocks()) flags |= of(condition_of(*from));
    return flags;
}

unsigned Dependence::of_load(const LoadInst& load) const {
    const Value* object = getUnderlyingObject(load.getPointerOperand(), 0);
    const bool differs_by_thread =
        isa<AllocaInst>(object) || object->getType()->getPointerAddressSpace() == shared_space;
    if (differs_by_thread) return unknown;
    return (of(load.getPointerOperand()) & unknown) != 0 || load.isVolatile() ? on_data : on_argument;
}

unsigned Dependence::compute(const Instruction& instruction) const {
    unsigned flags = 0;
    for (const Value* operand : instruction.operands()) flags |= of(operand);
    if (const auto* phi = dyn_cast<PHINode>(&instruction)) return flags | of_merge(*phi);
    if (const auto* load = dyn_cast<LoadInst>(&instruction)) return flags | of_load(*load);
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return flags | unknown;
    if (const auto* call = dyn_cast<CallInst>(&instruction)) {
        const DeviceOperation& operation = operation_of(call);
        if (operation.kind == OperationKind::BuiltIn) return of_built_in(operation);
        const bool is_arithmetic = operation.kind == OperationKind::Maths ||
                                   (callee_name(call).starts_with("llvm.") && call->doesNotAccessMemory());
        if (!is_arithmetic) return flags | unknown;
    }
    return flags;
}

} // namespace gridlens::ir
