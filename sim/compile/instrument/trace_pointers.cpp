// Follows a pointer back through arithmetic and choices to where it came from.
#include "sim/compile/instrument/accesses.h"
#include "sim/compile/instrument/debug_types.h"
#include "sim/compile/ir_tools.h"
#include "sim/text/words.h"

namespace gridlens::ir {
using namespace llvm;

namespace {

/// The pointer inside an integer such as `(uintptr_t)p + 15 & ~15`, or null.
Value* pointer_inside(Value* integer) {
    if (auto* converted = dyn_cast<PtrToIntOperator>(integer)) return converted->getPointerOperand();
    auto* operation = dyn_cast<BinaryOperator>(integer);
    if (operation == nullptr) return nullptr;
    const auto code = operation->getOpcode();
    if (code != Instruction::Add && code != Instruction::Sub && code != Instruction::And) return nullptr;
    Value* left = pointer_inside(operation->getOperand(0));
    Value* right = pointer_inside(operation->getOperand(1));
    if (left != nullptr) return right == nullptr ? left : nullptr;
    return code == Instruction::Sub ? nullptr : right;
}

Value* strip_arithmetic(Value* pointer) {
    for (;;) {
        Value* inner = nullptr;
        if (isa<GEPOperator, AddrSpaceCastOperator>(pointer)) inner = cast<User>(pointer)->getOperand(0);
        if (auto* converted = dyn_cast<IntToPtrInst>(pointer)) inner = pointer_inside(converted->getOperand(0));
        if (inner == nullptr) return pointer;
        pointer = inner;
    }
}

} // namespace

PointerTracer::PointerTracer(Preparation& preparation, Function& function)
    : preparation_(preparation), function_(function) {}

SmallVector<Value*> PointerTracer::roots_of(Value* pointer) {
    SmallVector<Value*> roots, pending{pointer};
    SmallPtrSet<Value*, 8> seen;
    while (!pending.empty()) {
        Value* value = strip_arithmetic(pending.pop_back_val());
        if (!seen.insert(value).second) continue;
        if (auto* phi = dyn_cast<PHINode>(value)) {
            append_range(pending, phi->incoming_values());
        } else if (auto* choice = dyn_cast<SelectInst>(value)) {
            pending.append({choice->getTrueValue(), choice->getFalseValue()});
        } else {
            roots.push_back(value);
        }
    }
    return roots;
}

std::optional<std::uint64_t> PointerTracer::argument_offset(const Value* value) const {
    const auto* load = dyn_cast<LoadInst>(value);
    if (load == nullptr || !preparation_.is_kernel(function_)) return {};
    APInt offset(64, 0);
    const Value* block =
        load->getPointerOperand()->stripAndAccumulateConstantOffsets(preparation_.module.getDataLayout(), offset, true);
    if (block != function_.getArg(0)) return {};
    return offset.getZExtValue();
}

std::uint32_t PointerTracer::add_local(AllocaInst& array) {
    Origin origin{.kind = OriginKind::Local, .name = tr("a local variable"), .type = type_of(Scalar::U8)};
    origin.size = *array.getAllocationSize(preparation_.module.getDataLayout());
    if (const DILocalVariable* variable = variable_at(array)) {
        const ArrayShape shape = shape_of(variable->getType());
        origin.name = variable->getName();
        origin.type = shape.element;
        origin.inner_sides = shape.inner_sides();
    }
    preparation_.plan.origins.push_back(std::move(origin));
    return preparation_.origin_numbers[&array] = static_cast<std::uint32_t>(preparation_.plan.origins.size() - 1);
}

std::optional<std::uint32_t> PointerTracer::origin_of(Value* root) {
    if (const auto found = preparation_.origin_numbers.find(root); found != preparation_.origin_numbers.end()) {
        return found->second;
    }
    if (auto* array = dyn_cast<AllocaInst>(root); array != nullptr && isa<ConstantInt>(array->getArraySize())) {
        return add_local(*array);
    }
    if (auto* converted = dyn_cast<IntToPtrInst>(root)) root = converted->getOperand(0);
    if (const auto offset = argument_offset(root)) {
        for (const OriginUse& use : preparation_.plan_of(function_).origins) {
            const Origin& origin = preparation_.plan.origins[use.origin];
            if (origin.kind == OriginKind::Parameter && origin.offset == *offset) return use.origin;
        }
    }
    return {};
}

PointerTracer::Trail PointerTracer::trail_of_root(Value* root) {
    auto* defined = dyn_cast<Instruction>(root);
    IRBuilder<> builder(defined != nullptr ? &**defined->getInsertionPointAfterDef()
                                           : &function_.getEntryBlock().front());
    Value* generic = builder.CreatePointerBitCastOrAddrSpaceCast(root, builder.getPtrTy());
    Value* none = ConstantPointerNull::get(builder.getPtrTy());
    const auto origin = origin_of(root);
    if (!origin) return {call_named(builder, hooks::resolve, builder.getInt32Ty(), {generic}), none};
    const OriginKind kind = preparation_.plan.origins[*origin].kind;
    return {builder.getInt32(*origin), kind == OriginKind::Parameter || kind == OriginKind::Variable ? none : generic};
}

PointerTracer::Trail PointerTracer::trail_of(Value* pointer) {
    pointer = strip_arithmetic(pointer);
    if (const auto roots = roots_of(pointer); roots.size() == 1) pointer = roots.front();
    if (const auto found = trails_.find(pointer); found != trails_.end()) return found->second;

    if (auto* phi = dyn_cast<PHINode>(pointer)) {
        IRBuilder<> builder(phi);
        PHINode* origin = builder.CreatePHI(builder.getInt32Ty(), phi->getNumIncomingValues());
        PHINode* base = builder.CreatePHI(builder.getPtrTy(), phi->getNumIncomingValues());
        trails_[pointer] = {origin, base};
        for (unsigned edge = 0; edge < phi->getNumIncomingValues(); ++edge) {
            const Trail incoming = trail_of(phi->getIncomingValue(edge));
            origin->addIncoming(incoming.origin, phi->getIncomingBlock(edge));
            base->addIncoming(incoming.base, phi->getIncomingBlock(edge));
        }
        return {origin, base};
    }
    Trail trail{};
    if (auto* choice = dyn_cast<SelectInst>(pointer)) {
        const Trail if_true = trail_of(choice->getTrueValue());
        const Trail if_false = trail_of(choice->getFalseValue());
        IRBuilder<> builder(choice);
        trail = {builder.CreateSelect(choice->getCondition(), if_true.origin, if_false.origin),
                 builder.CreateSelect(choice->getCondition(), if_true.base, if_false.base)};
    } else {
        trail = trail_of_root(pointer);
    }
    return trails_[pointer] = trail;
}

} // namespace gridlens::ir
