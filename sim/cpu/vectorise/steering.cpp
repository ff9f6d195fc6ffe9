#include "sim/cpu/vectorise/steering.h"

#include "sim/compile/device_operations.h"
#include "sim/cpu/vectorise/lane_shapes.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

/// A read with no hook is of the context, the argument block, a literal, or a local variable. Only that can change.
bool is_local(const Value* address) {
    SmallVector<const Value*> objects;
    getUnderlyingObjects(address, objects, nullptr, 0);
    return any_of(objects, [](const Value* object) { return isa<AllocaInst>(object); });
}

SetVector<const Value*> plainly_steering(const Function& thread) {
    constexpr unsigned exchanged_value = 1;
    SetVector<const Value*> values;
    for (const Instruction& instruction : instructions(thread)) {
        if (const auto* hook = dyn_cast<ir::HookCall>(&instruction)) {
            const bool ends_with_value = ir::callee_name(hook) == hooks::write;
            values.insert(hook->arg_begin(), hook->arg_end() - (ends_with_value ? 1 : 0));
        } else if (instruction.isTerminator()) {
            values.insert(instruction.op_begin(), instruction.op_end());
        } else if (ir::operation_of(&instruction).kind == ir::OperationKind::Warp) {
            for (const Use& operand : instruction.operands()) {
                if (operand.getOperandNo() != exchanged_value) values.insert(operand);
            }
        }
    }
    return values;
}

} // namespace

std::optional<std::set<std::uint32_t>> steering_origins(const Function& thread) {
    SetVector<const Value*> steering = plainly_steering(thread);
    std::set<std::uint32_t> origins;
    for (std::size_t next = 0; next < steering.size(); ++next) {
        const auto* instruction = dyn_cast<Instruction>(steering[next]);
        if (instruction == nullptr) continue;
        steering.insert(instruction->op_begin(), instruction->op_end());
        if (ir::operation_of(instruction).kind == ir::OperationKind::Print) return {};
        if (!isa<LoadInst, AtomicRMWInst>(instruction)) continue;
        const ir::AccessHook* hook = access_hook_of(*instruction);
        if (hook == nullptr && !is_local(instruction->getOperand(0))) continue;
        const auto* origin = hook != nullptr ? dyn_cast<ConstantInt>(hook->origin()) : nullptr;
        if (origin == nullptr) return {};
        origins.insert(static_cast<std::uint32_t>(origin->getZExtValue()));
    }
    return origins;
}

} // namespace gridlens::cpu
