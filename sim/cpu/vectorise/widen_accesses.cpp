// Checks and performs an access for all lanes: inline if it needs no record, else whole by a hook, else lane by lane.
#include "sim/compile/ir_tools.h"
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/vectorise/widener.h"
#include "sim/device/rules.h"

namespace gridlens::cpu {
using namespace llvm;

namespace {

namespace bits = hooks::access;

Value* stored_value(const Instruction& access) {
    return isa<LoadInst>(access) ? nullptr : access.getOperand(isa<StoreInst>(access) ? 0 : 1);
}

} // namespace

std::optional<LaneAtomic> lane_atomic(const AtomicRMWInst& atomic) {
    using Operation = AtomicRMWInst;
    static constexpr std::array order{Operation::Xchg,    Operation::Add,  Operation::Sub,  Operation::And,
                                      Operation::Or,      Operation::Xor,  Operation::Max,  Operation::Min,
                                      Operation::UMax,    Operation::UMin, Operation::FAdd, Operation::UIncWrap,
                                      Operation::UDecWrap};
    const auto found = find(order, atomic.getOperation());
    if (found == order.end() || atomic.getType()->getScalarSizeInBits() < 32) return {};
    return static_cast<LaneAtomic>(found - order.begin());
}

/// An access that needed no hook: to the argument block, a literal, or a fixed place in a local variable.
void Widener::emit_unchecked_access(Instruction& access) {
    Value* pointer = address_of(access);
    if (shapes_.of(pointer).is_uniform()) return set(&access, FirstLane, emit_scalar(access));
    if (auto* store = dyn_cast<StoreInst>(&access)) {
        builder_.CreateMaskedScatter(vector(store->getValueOperand()), vector(pointer), store->getAlign(),
                                     as_lanes(mask_));
    } else {
        set(&access, AllLanes,
            builder_.CreateMaskedGather(widened(access.getType()), vector(pointer), cast<LoadInst>(access).getAlign(),
                                        as_lanes(mask_)));
    }
}

Value* Widener::find_whole(ir::AccessHook& hook, std::uint32_t flags, std::uint64_t bytes) {
    Type* word = builder_.getInt64Ty();
    Value* address = builder_.CreatePtrToInt(scalar(hook.address()), word);
    Value* base = builder_.CreatePtrToInt(scalar(hook.base()), word);
    const auto ask = [&] {
        return ir::call_named(builder_, group_hooks::whole, builder_.getPtrTy(),
                              {group_->getArg(0), scalar(hook.origin()), base, address, builder_.getInt32(flags), mask_,
                               builder_.getInt32(hook.site())});
    };
    const auto* origin = dyn_cast<ConstantInt>(hook.origin());
    if (origin == nullptr) return ask();
    const OriginKind kind = plan_.origins[origin->getZExtValue()].kind;
    // Work has to be recorded. A variable in global memory is never given a window, so it reaches the hook too.
    if (rules::is_work(kind == OriginKind::Parameter, flags)) return ask();

    Value* windows = context_field(builder_.getPtrTy(), offsetof(GroupContext, windows));
    const std::size_t window =
        (2 * origin->getZExtValue() + ((flags & bits::writes) != 0 ? 1 : 0)) * sizeof(AccessWindow);
    const auto field = [&](std::size_t offset) {
        return builder_.CreateLoad(word, field_address(builder_, windows, window + offset));
    };
    const bool is_based = kind != OriginKind::Parameter && kind != OriginKind::Variable;
    Value* offset = builder_.CreateSub(address, is_based ? base : field(offsetof(AccessWindow, begin)));
    Value* size = field(offsetof(AccessWindow, size));
    const Emitted is_valid = rules::is_inside(emitted(offset), emitted(builder_.getInt64(bytes)), emitted(size)) &&
                             rules::is_aligned(emitted(address), flags);

    set(&hook, FirstLane,
        builder_.CreateIntToPtr(is_based ? address
                                         : builder_.CreateAdd(address, field(offsetof(AccessWindow, to_storage))),
                                builder_.getPtrTy()));
    when((~is_valid).value, [&] { set(&hook, FirstLane, ask()); }, true);
    return get(&hook, FirstLane);
}

/// Returns where the lanes' results are.
Value* Widener::call_each(Instruction& access, ir::AccessHook& hook, std::uint32_t flags) {
    Value* scratch = context_field(builder_.getPtrTy(), offsetof(GroupContext, scratch));
    Value* values = field_address(builder_, scratch, offsetof(LaneValues, values));
    builder_.CreateAlignedStore(vector(hook.address()),
                                field_address(builder_, scratch, offsetof(LaneValues, addresses)), Align(64));
    if (Value* stored = stored_value(access)) builder_.CreateAlignedStore(vector(stored), values, Align(64));
    Value* base = hook.base();
    ir::call_named(builder_, group_hooks::each, builder_.getVoidTy(),
                   {group_->getArg(0), builder_.getInt32(hook.site()), scalar(hook.origin()),
                    builder_.CreatePtrToInt(scalar(base), builder_.getInt64Ty()),
                    builder_.getInt64(*shapes_.of(base).stride), builder_.getInt32(flags), mask_});
    return values;
}

void Widener::emit_access(Instruction& access) {
    ir::AccessHook* hook = access_hook_of(access);
    if (hook == nullptr) return emit_unchecked_access(access);
    std::uint32_t flags = hook->flags();
    const std::uint32_t size = bits::size(flags);
    const LaneShape address = shapes_.of(hook->address());
    if (address.is_uniform()) flags |= group_hooks::same_address;
    const auto* atomic = dyn_cast<AtomicRMWInst>(&access);
    if (atomic != nullptr)
        flags |= group_hooks::is_atomic | static_cast<std::uint32_t>(*lane_atomic(*atomic))
                                              << group_hooks::operation_shift;

    const bool is_contiguous = address.stride == size && bits::alignment_mask(flags) < size;
    const bool can_be_whole = atomic == nullptr && shapes_.of(hook->base()).is_uniform() &&
                              (is_contiguous || (address.is_uniform() && isa<LoadInst>(access)));
    if (!can_be_whole) {
        Value* results = call_each(access, *hook, flags);
        if (!isa<StoreInst>(access))
            set(&access, AllLanes, builder_.CreateAlignedLoad(widened(access.getType()), results, Align(64)));
        return;
    }

    Value* place = find_whole(*hook, flags, address.is_uniform() ? size : size * lanes_);
    // Masked moves are slow on some processors, and hide the stream from their prefetchers.
    Value* is_full = builder_.CreateICmpEQ(mask_, builder_.getInt64(~LaneMask{0} >> (most_lanes - lanes_)));
    if (Value* stored = stored_value(access)) {
        when(builder_.CreateIsNotNull(place), [&] {
            either(
                is_full, [&] { builder_.CreateAlignedStore(vector(stored), place, Align(1)); },
                [&] { builder_.CreateMaskedStore(vector(stored), place, Align(1), as_lanes(mask_)); });
        });
        when(builder_.CreateIsNull(place), [&] { call_each(access, *hook, flags); }, true);
        return;
    }
    set(hook, FirstLane, place);
    when(
        builder_.CreateIsNull(place),
        [&] {
            Value* results = call_each(access, *hook, flags);
            Value* first = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, mask_, builder_.getTrue());
            set(hook, FirstLane, address.is_uniform() ? builder_.CreateGEP(access.getType(), results, first) : results);
        },
        true);
    if (address.is_uniform())
        return set(&access, FirstLane, builder_.CreateAlignedLoad(access.getType(), get(hook, FirstLane), Align(1)));
    Type* type = widened(access.getType());
    either(
        is_full, [&] { set(&access, AllLanes, builder_.CreateAlignedLoad(type, get(hook, FirstLane), Align(1))); },
        [&] {
            set(&access, AllLanes, builder_.CreateMaskedLoad(type, get(hook, FirstLane), Align(1), as_lanes(mask_)));
        });
}

} // namespace gridlens::cpu
