#include "sim/cpu/vectorise/lane_shapes.h"

#include "sim/compile/device_operations.h"
#include "sim/compile/ir_tools.h"

#include <llvm/ADT/PostOrderIterator.h>

namespace gridlens::cpu {
using namespace llvm;

namespace {

constexpr LaneShape varying{std::nullopt};
constexpr std::int64_t largest_stride = 1 << 20;

Value* pointer_of(const Instruction& access) {
    return access.getOperand(isa<StoreInst>(access) ? 1 : 0);
}

/// The shape of something with this stride that is computed from `one` and `other`.
LaneShape strided(std::int64_t stride, LaneShape one, LaneShape other = {}) {
    const LaneShape shape{stride, one.is_widened || other.is_widened, one.has_gap || other.has_gap};
    return (shape.is_uniform() && shape.is_widened) || std::abs(stride) > largest_stride ? varying : shape;
}

LaneShape join(LaneShape one, LaneShape other) {
    return one.stride && one.stride == other.stride ? strided(*one.stride, one, other) : varying;
}

} // namespace

ir::AccessHook* access_hook_of(const Instruction& access) {
    return dyn_cast<ir::AccessHook>(pointer_of(access)->stripPointerCasts());
}

Value* address_of(const Instruction& access) {
    const ir::AccessHook* hook = access_hook_of(access);
    return hook != nullptr ? hook->address() : pointer_of(access);
}

std::optional<ScaledIndices> scaled_indices(const GetElementPtrInst& address) {
    const unsigned width = address.getDataLayout().getIndexTypeSizeInBits(address.getType());
    ScaledIndices indices;
    APInt constant(width, 0);
    if (!address.collectOffset(address.getDataLayout(), width, indices, constant)) return {};
    return indices;
}

LaneShapes::LaneShapes(Function& function, const std::array<LaneShape, 3>& position)
    : position_(position), dominators_(function), loops_(dominators_) {
    const ReversePostOrderTraversal<Function*> order(&function);
    for (bool changed = true; changed;) {
        changed = false;
        for (const BasicBlock* block : order) {
            for (const Instruction& instruction : *block) {
                const LaneShape shape = compute(instruction);
                const auto [known, is_new] = known_.try_emplace(&instruction, shape);
                const LaneShape joined = join(known->second, shape);
                changed |= is_new || joined != known->second;
                known->second = joined;
            }
        }
    }
}

bool LaneShapes::branches_together(const BasicBlock& block) const {
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    return branch == nullptr || !branch->isConditional() || of(branch->getCondition()).is_uniform();
}

bool LaneShapes::lanes_arrive_together(const BasicBlock& block) const {
    // Lanes enter a loop together and go round together; those that leave early are masked off.
    if (loops_.isLoopHeader(&block)) return true;
    const BasicBlock* fork = dominators_.getNode(&block)->getIDom()->getBlock();
    SmallVector<const BasicBlock*> pending(predecessors(&block));
    SmallPtrSet<const BasicBlock*, 16> between{fork};
    while (!pending.empty()) {
        const BasicBlock* at = pending.pop_back_val();
        if (between.insert(at).second) append_range(pending, predecessors(at));
    }
    // After a loop, lanes may have left it in different passes.
    for (const Loop* loop = loops_.getLoopFor(fork); loop != nullptr && !loop->contains(&block);
         loop = loop->getParentLoop()) {
        SmallVector<BasicBlock*> exiting;
        loop->getExitingBlocks(exiting);
        for (const BasicBlock* leaves : exiting) {
            if (!branches_together(*leaves) || !dominators_.dominates(leaves, loop->getLoopLatch())) return false;
        }
    }
    return all_of(between, [&](const BasicBlock* at) { return branches_together(*at); });
}

LaneShape LaneShapes::of_phi(const PHINode& phi) const {
    std::optional<LaneShape> shape;
    for (const Value* incoming : phi.incoming_values()) {
        if (isa<Instruction>(incoming) && !known_.contains(incoming)) continue;
        shape = shape ? join(*shape, of(incoming)) : of(incoming);
    }
    return shape && shape->stride && lanes_arrive_together(*phi.getParent()) ? *shape : varying;
}

LaneShape LaneShapes::of_address(const GetElementPtrInst& address) const {
    LaneShape shape = of(address.getPointerOperand());
    const std::optional<ScaledIndices> indices = scaled_indices(address);
    if (!shape.stride || !indices) return varying;
    for (const auto& [index, scale] : *indices) {
        const LaneShape term = of(index);
        if (!term.stride || (!term.is_uniform() && scale.abs().ugt(largest_stride))) return varying;
        if (term.is_uniform()) continue;
        *shape.stride += *term.stride * scale.getSExtValue();
        shape.is_widened |= term.is_widened || index->getType()->getScalarSizeInBits() < 64;
        shape.has_gap |= term.has_gap;
    }
    return strided(*shape.stride, shape);
}

LaneShape LaneShapes::of_arithmetic(const Instruction& instruction) const {
    const LaneShape left = of(instruction.getOperand(0));
    const Type* type = instruction.getType();
    if (!left.stride || !(type->isPointerTy() || type->isIntegerTy(32) || type->isIntegerTy(64))) return varying;
    if (isa<SExtInst, ZExtInst>(instruction)) return strided(*left.stride, left, {.is_widened = true});
    if (isa<TruncInst, AddrSpaceCastInst, PtrToIntInst>(instruction)) return left;
    if (!isa<BinaryOperator>(instruction) || !of(instruction.getOperand(1)).stride) return varying;

    const LaneShape right = of(instruction.getOperand(1));
    if (instruction.getOpcode() == Instruction::Add) return strided(*left.stride + *right.stride, left, right);
    if (instruction.getOpcode() == Instruction::Sub) return strided(*left.stride - *right.stride, left, right);
    // A row's number times the width of a matrix.
    if (instruction.getOpcode() == Instruction::Mul && left.stride == 0 && right.stride == 0 &&
        left.has_gap != right.has_gap)
        return strided(0, left, right);
    for (unsigned side = 0; side < 2; ++side) {
        const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(side));
        if (constant == nullptr || constant->getValue().abs().ugt(largest_stride)) continue;
        const std::int64_t stride = *(side == 0 ? right : left).stride, factor = constant->getSExtValue();
        if (instruction.getOpcode() == Instruction::Mul) return strided(stride * factor, left, right);
        if (instruction.getOpcode() == Instruction::Shl && side == 1 && factor >= 0 && factor < 20) {
            return strided(stride * (std::int64_t{1} << factor), left, right);
        }
    }
    return varying;
}

LaneShape LaneShapes::compute(const Instruction& instruction) const {
    if (const auto* phi = dyn_cast<PHINode>(&instruction)) return of_phi(*phi);
    if (isa<LoadInst>(instruction)) return of(address_of(instruction)).is_uniform() ? LaneShape{} : varying;
    if (isa<AtomicRMWInst>(instruction)) return varying;
    if (const auto* local = dyn_cast<AllocaInst>(&instruction)) {
        return {static_cast<std::int64_t>(
            alignTo(*local->getAllocationSize(local->getDataLayout()) + 1, local->getAlign()))};
    }
    const ir::DeviceOperation& operation = ir::operation_of(&instruction);
    if (operation.kind == ir::OperationKind::Barrier) return {};
    if (operation.kind == ir::OperationKind::Warp || operation.kind == ir::OperationKind::Print) return varying;
    if (const auto* hook = dyn_cast<ir::AccessHook>(&instruction); hook != nullptr && hook->is_range()) return varying;
    if (operation.built_in == ir::BuiltIn::ThreadIndex) return position_.at(operation.axis);
    if (all_of(instruction.operands(), [&](const Value* operand) { return of(operand).is_uniform(); })) return {};
    if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return of_address(*address);
    if (const auto* choice = dyn_cast<SelectInst>(&instruction);
        choice != nullptr && of(choice->getCondition()).is_uniform()) {
        return join(of(choice->getTrueValue()), of(choice->getFalseValue()));
    }
    return of_arithmetic(instruction);
}

} // namespace gridlens::cpu
