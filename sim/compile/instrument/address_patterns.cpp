#include "sim/compile/instrument/address_patterns.h"

#include "sim/compile/device_operations.h"

#include <llvm/ADT/MapVector.h>

namespace gridlens::ir {
using namespace llvm;

namespace {

class PatternReader {
public:
    PatternReader(const Dependence& dependence, const PointerTracer& tracer)
        : dependence_(dependence), tracer_(tracer) {}

    AddressPattern read(const MemoryAccess& access) {
        const DataLayout& layout = access.instruction->getDataLayout();
        for (const Value* pointer = access.pointer(); pointer != nullptr && budget_ > 0; --budget_) {
            if (const auto* step = dyn_cast<GEPOperator>(pointer)) {
                const unsigned width = layout.getIndexTypeSizeInBits(step->getType());
                MapVector<Value*, APInt> indices;
                APInt constant(width, 0);
                if (!step->collectOffset(layout, width, indices, constant)) break;
                for (const auto& [index, stride] : indices) add(index, {.bytes = stride.getSExtValue()});
                pointer = step->getPointerOperand();
            } else {
                pointer = isa<AddrSpaceCastOperator>(pointer) ? cast<User>(pointer)->getOperand(0) : start_of(pointer);
            }
        }
        return budget_ > 0 ? std::move(terms_) : AddressPattern{};
    }

private:
    using Operation = LaunchValue::Operation;
    using Index = AddressTerm::Index;

    static const Value* uncast(const Value* value) {
        while (isa<SExtInst, ZExtInst, TruncInst>(value)) value = cast<Instruction>(value)->getOperand(0);
        return value;
    }

    bool varies(const Value* value) const {
        return (dependence_.of(value) & (depends::on_position | depends::on_loop | depends::on_data)) != 0;
    }

    /// What a loop's variable holds on entry; null for any other value.
    const Value* start_of(const Value* value) const {
        const auto* phi = dyn_cast<PHINode>(value);
        if (phi == nullptr || !dependence_.loops().isLoopHeader(phi->getParent())) return nullptr;
        const BasicBlock* entry = dependence_.loops().getLoopFor(phi->getParent())->getLoopPredecessor();
        return entry == nullptr ? nullptr : phi->getIncomingValueForBlock(entry);
    }

    bool spell(const Value* value, LaunchValue& spelt) const {
        constexpr std::size_t most_steps = 32;
        value = uncast(value);
        const unsigned bits = value->getType()->getScalarSizeInBits();
        if (!value->getType()->isIntegerTy() || bits > 64 || spelt.steps.size() > most_steps) return false;
        const auto push = [&](Operation operation, std::int64_t operand = 0) {
            spelt.steps.push_back({operation, operand});
            return true;
        };
        if (const auto* constant = dyn_cast<ConstantInt>(value))
            return push(Operation::Constant, constant->getSExtValue());
        if (const auto offset = tracer_.argument_offset(value))
            return bits >= 32 && push(bits == 32 ? Operation::Int32 : Operation::Int64, *offset);
        if (const auto* call = dyn_cast<CallInst>(value)) {
            const DeviceOperation& operation = operation_of(call);
            if (operation.kind != OperationKind::BuiltIn) return false;
            if (operation.built_in == BuiltIn::BlockSize) return push(Operation::BlockDim, operation.axis);
            return operation.built_in == BuiltIn::GridSize && push(Operation::GridDim, operation.axis);
        }
        const auto* sum = dyn_cast<BinaryOperator>(value);
        if (sum == nullptr || !spell(sum->getOperand(0), spelt)) return false;
        if (const auto power = power_of(*sum)) return push(Operation::Constant, *power) && push(Operation::Multiply);
        if (!spell(sum->getOperand(1), spelt)) return false;
        if (sum->getOpcode() == Instruction::Add) return push(Operation::Add);
        if (sum->getOpcode() == Instruction::Sub) return push(Operation::Subtract);
        if (sum->getOpcode() == Instruction::Mul) return push(Operation::Multiply);
        return (sum->getOpcode() == Instruction::SDiv || sum->getOpcode() == Instruction::UDiv) &&
               push(Operation::Divide);
    }

    /// The factor that a left shift stands for.
    static std::optional<std::int64_t> power_of(const BinaryOperator& shift) {
        const auto* count = dyn_cast<ConstantInt>(uncast(shift.getOperand(1)));
        if (shift.getOpcode() != Instruction::Shl || count == nullptr || count->uge(31)) return {};
        return std::int64_t{1} << count->getZExtValue();
    }

    std::optional<LaunchValue> uniform(const Value* value) const {
        LaunchValue spelt;
        return !varies(value) && spell(value, spelt) ? std::optional(std::move(spelt)) : std::nullopt;
    }

    static AddressTerm times(AddressTerm term, LaunchValue factor) {
        term.factors.push_back(std::move(factor));
        return term;
    }

    void keep(AddressTerm term, Index index, unsigned axes) {
        term.index = index;
        term.axes = static_cast<std::uint8_t>(axes);
        if (!is_contained(terms_, term)) terms_.push_back(std::move(term));
    }

    /// The `w` of a flat index that the kernel splits into `i / w` and `i % w`.
    std::optional<LaunchValue> split_width(const Value* index) const {
        if ((dependence_.of(index) & depends::on_position) != depends::on_position) return {};
        std::optional<LaunchValue> quotient, remainder;
        for (const User* user : index->users()) {
            const auto* division = dyn_cast<BinaryOperator>(user);
            if (division == nullptr || !division->isIntDivRem() || division->getOperand(0) != index) continue;
            const bool is_remainder = is_contained({Instruction::SRem, Instruction::URem}, division->getOpcode());
            (is_remainder ? remainder : quotient) = uniform(division->getOperand(1));
        }
        return quotient == remainder ? quotient : std::nullopt;
    }

    /// A variable that only counts is an index like any other. One that steps by an argument walks down a column.
    void add_loop(const PHINode& variable, const Value* start, const AddressTerm& term) {
        add(start, term);
        for (const Value* next : variable.incoming_values()) {
            const auto* sum = dyn_cast<BinaryOperator>(uncast(next));
            if (sum == nullptr || sum->getOpcode() != Instruction::Add || uncast(sum->getOperand(0)) != &variable)
                continue;
            if ((dependence_.of(sum->getOperand(1)) & depends::on_argument) == 0 || !varies(start)) continue;
            if (auto step = uniform(sum->getOperand(1))) keep(times(term, std::move(*step)), Index::Loop, 0);
        }
        if (!varies(start)) keep(term, Index::Loop, 0);
    }

    bool add_operands(const BinaryOperator& operation, const AddressTerm& term) {
        if (operation.getOpcode() == Instruction::Add || operation.getOpcode() == Instruction::Sub) {
            for (const Value* side : operation.operands()) add(side, term);
            return true;
        }
        if (const auto power = power_of(operation)) {
            add(operation.getOperand(0), times(term, LaunchValue::constant(*power)));
            return true;
        }
        for (unsigned side = 0; side < 2 && operation.getOpcode() == Instruction::Mul; ++side) {
            if (auto factor = uniform(operation.getOperand(side))) {
                add(operation.getOperand(1 - side), times(term, std::move(*factor)));
                return true;
            }
        }
        return false;
    }

    void add(const Value* index, const AddressTerm& term) {
        index = uncast(index);
        if (!varies(index) || --budget_ <= 0) return;
        const unsigned flags = dependence_.of(index), axes = flags & depends::axes;
        if (auto width = split_width(index)) {
            keep(term, Index::Computed, axes);
            return keep(times(term, std::move(*width)), Index::Computed, axes);
        }
        if (const Value* start = start_of(index)) return add_loop(*cast<PHINode>(index), start, term);
        if (const auto* operation = dyn_cast<BinaryOperator>(index); operation && add_operands(*operation, term))
            return;
        if (const auto* call = dyn_cast<CallInst>(index); call && operation_of(call).kind == OperationKind::BuiltIn)
            return keep(term, (flags & depends::on_block) != 0 ? Index::Block : Index::Thread, axes);
        keep(term, (flags & (depends::on_position | depends::on_data)) != 0 ? Index::Computed : Index::Loop, axes);
    }

    const Dependence& dependence_;
    const PointerTracer& tracer_;
    AddressPattern terms_;
    int budget_ = 200;
};

} // namespace

void note_address_pattern(KernelPlan& plan, const MemoryAccess& access, const Dependence& dependence,
                          const PointerTracer& tracer) {
    constexpr std::size_t most_patterns = 256;
    if (plan.addresses.size() >= most_patterns) return;
    const AddressPattern pattern = PatternReader(dependence, tracer).read(access);
    for (const std::uint32_t origin : access.origins) {
        if (pattern.size() > 1 && !is_contained(plan.addresses, std::pair(origin, pattern)))
            plan.addresses.emplace_back(origin, pattern);
    }
}

} // namespace gridlens::ir
