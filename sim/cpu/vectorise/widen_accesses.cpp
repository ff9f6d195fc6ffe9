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

std::optional<std::uint64_t> fixed_length(const ir::AccessHook& range) {
    const auto* length = dyn_cast<ConstantInt>(range.bytes());
    return length != nullptr ? std::optional(length->getZExtValue()) : std::nullopt;
}

/// An access that needed no hook: to the argument block, a literal, or a fixed place in a local variable.
void Widener::emit_unchecked_access(Instruction& access) {
    Value* pointer = address_of(access);
    if (shapes_.of(pointer).is_uniform()) return set(&access, FirstLane, emit_scalar(access));
    // Without AVX-512, LLVM would spell a masked gather out with a branch for each lane.
    if (Value* loaded = emit_lane_by_lane(access)) set(&access, AllLanes, loaded);
}

Value* Widener::repeats_step(std::size_t cursor_field, std::uint64_t tag, Value* address, Value* gap,
                             Value* differences) {
    Type* word = builder_.getInt64Ty();
    Value* first = builder_.CreateZExt(context_field(builder_.getInt32Ty(), offsetof(ThreadContext, flat)), word);
    Value* cursor = context_field(builder_.getPtrTy(), cursor_field);
    Value* step = builder_.CreateLoad(builder_.getPtrTy(), cursor);
    for (const auto& [offset, value] : {std::pair(offsetof(AccessStep, address), address),
                                        {offsetof(AccessStep, lanes), mask_},
                                        {offsetof(AccessStep, gap), gap},
                                        {offsetof(AccessStep, tag), builder_.CreateOr(first, tag)}}) {
        if (offset == offsetof(AccessStep, gap) && shape_.rows == 1) continue;
        Value* expected = builder_.CreateLoad(word, field_address(builder_, step, offset));
        differences = builder_.CreateOr(differences, builder_.CreateXor(expected, value));
    }
    Value* repeats = builder_.CreateIsNull(differences);
    when(repeats, [&] { builder_.CreateStore(field_address(builder_, step, sizeof(AccessStep)), cursor); });
    return repeats;
}

Value* Widener::find_whole(ir::AccessHook& hook, std::uint32_t flags) {
    Type* word = builder_.getInt64Ty();
    Value* address = builder_.CreatePtrToInt(scalar(hook.address()), word);
    Value* base = builder_.CreatePtrToInt(scalar(hook.base()), word);
    Value* row_gap = gap(hook.address());
    const auto ask = [&](const char* name) {
        return ir::call_named(builder_, name, builder_.getPtrTy(),
                              {group_->getArg(0), scalar(hook.origin()), base, address,
                               builder_.getInt64(std::uint64_t{hook.site()} << 32 | flags), mask_, row_gap});
    };
    const auto* constant = dyn_cast<ConstantInt>(hook.origin());
    if (constant == nullptr) return ask(group_hooks::whole);
    const auto origin = static_cast<std::uint32_t>(constant->getZExtValue());
    const OriginKind kind = plan_.origins[origin].kind;
    const bool writes = (flags & bits::writes) != 0;
    const bool is_one_place = (flags & group_hooks::same_address) != 0;
    const char* asked = group_hooks::whole;
    Value* place = address;
    Value* is_valid = nullptr;
    // Work has to be recorded. A variable in global memory is never given a window, so it reaches the hook too.
    if (rules::is_work(kind == OriginKind::Parameter, flags)) {
        const auto& twins = writes         ? group_hooks::write_run
                            : is_one_place ? group_hooks::read_one
                                           : group_hooks::read_run;
        if (!writes || !is_one_place) asked = twins.at(shapes_.of(hook.address()).has_gap ? 1 : 0);
        // The proof must see every write.
        if (writes && expects_proof_) return ask(asked);
        Value* shifts = context_field(builder_.getPtrTy(), offsetof(GroupContext, shifts));
        const auto field = [&](std::size_t offset) {
            return builder_.CreateLoad(word, field_address(builder_, shifts, origin * sizeof(WorkShift) + offset));
        };
        is_valid = repeats_step(offsetof(GroupContext, expected_work), work_tag(origin, flags),
                                builder_.CreateSub(address, field(offsetof(WorkShift, from_model))), row_gap,
                                builder_.getInt64(0));
        place = builder_.CreateAdd(address, field(offsetof(WorkShift, to_storage)));
    } else if (expects_proof_ && is_shared(kind)) {
        const std::uint32_t size = bits::size(flags);
        is_valid =
            repeats_step(offsetof(GroupContext, expected_step),
                         shared_tag(hook.site(), writes ? 0 : 1, size, is_one_place ? 0 : size), address, row_gap,
                         builder_.CreateAnd(builder_.CreateOr(address, row_gap), bits::alignment_mask(flags)));
    } else {
        Value* windows = context_field(builder_.getPtrTy(), offsetof(GroupContext, windows));
        const std::size_t window = (2 * std::size_t{origin} + (writes ? 1 : 0)) * sizeof(AccessWindow);
        const auto field = [&](std::size_t offset) {
            return builder_.CreateLoad(word, field_address(builder_, windows, window + offset));
        };
        const bool is_based = kind != OriginKind::Parameter && kind != OriginKind::Variable;
        Value* offset = builder_.CreateSub(address, is_based ? base : field(offsetof(AccessWindow, begin)));
        Value* size = field(offsetof(AccessWindow, size));
        const std::uint64_t across = is_one_place ? 0 : bits::size(flags) * shape_.columns;
        const auto row_is_inside = [&](std::uint64_t row) {
            Value* row_step = builder_.CreateAdd(row_gap, builder_.getInt64(across));
            Value* start = builder_.CreateAdd(offset, builder_.CreateMul(row_step, builder_.getInt64(row)));
            Value* bytes = builder_.getInt64(across != 0 ? across : bits::size(flags));
            return rules::is_inside(emitted(start), emitted(bytes), emitted(size));
        };
        // If the second is inside too, the gap is small enough for the rest to lie between the first and the last.
        Emitted all_inside = row_is_inside(0);
        if (shapes_.of(hook.address()).has_gap)
            all_inside = all_inside && row_is_inside(1) && row_is_inside(shape_.rows - 1);
        is_valid = (all_inside && rules::is_aligned(emitted(builder_.CreateOr(address, row_gap)), flags)).value;
        if (!is_based) place = builder_.CreateAdd(address, field(offsetof(AccessWindow, to_storage)));
    }
    set(&hook, FirstLane, builder_.CreateIntToPtr(place, builder_.getPtrTy()));
    when(builder_.CreateNot(is_valid), [&] { set(&hook, FirstLane, ask(asked)); }, true);
    return get(&hook, FirstLane);
}

/// Returns where the lanes' results are. `values` is what the lanes store, or the lengths of a range.
Value* Widener::call_each(ir::AccessHook& hook, std::uint32_t flags, Value* values) {
    pass_lanes(vector(hook.address()), offsetof(LaneValues, addresses));
    if (values != nullptr) pass_lanes(vector(values), offsetof(LaneValues, values));
    Value* origin = builder_.getInt32(0);
    Value* base = builder_.getInt64(0);
    const std::optional<std::int64_t> base_stride = shapes_.of(hook.base()).stride;
    if (shapes_.of(hook.origin()).is_uniform() && base_stride && !shapes_.of(hook.base()).has_gap) {
        origin = scalar(hook.origin());
        base = builder_.CreatePtrToInt(scalar(hook.base()), builder_.getInt64Ty());
    } else {
        flags |= group_hooks::mixed_origins;
        pass_lanes(vector(hook.origin()), offsetof(LaneValues, words));
        pass_lanes(vector(hook.base()), offsetof(LaneValues, bases));
    }
    ir::call_named(builder_, group_hooks::each, builder_.getVoidTy(),
                   {group_->getArg(0), builder_.getInt32(hook.site()), origin, base,
                    builder_.getInt64(base_stride.value_or(0)), builder_.getInt32(flags), mask_});
    return scratch_field(offsetof(LaneValues, values));
}

/// The copy that follows works on the places that this gives, lane by lane.
void Widener::emit_range(ir::AccessHook& hook) {
    call_each(hook, hook.flags(), hook.bytes());
    set(&hook, AllLanes,
        builder_.CreateAlignedLoad(widened(hook.getType()), scratch_field(offsetof(LaneValues, addresses)), Align(64)));
}

void Widener::emit_scattered(Instruction& access, std::uint32_t flags) {
    Value* results = call_each(*access_hook_of(access), flags, stored_value(access));
    if (isa<StoreInst>(access)) return;
    if (shapes_.of(&access).is_uniform()) {
        Value* first = builder_.CreateGEP(access.getType(), results, first_lane());
        return set(&access, FirstLane, builder_.CreateLoad(access.getType(), first));
    }
    set(&access, AllLanes, builder_.CreateAlignedLoad(widened(access.getType()), results, Align(64)));
}

void Widener::emit_access(Instruction& access) {
    ir::AccessHook* hook = access_hook_of(access);
    if (hook == nullptr) return emit_unchecked_access(access);
    std::uint32_t flags = hook->flags();
    const std::uint32_t size = bits::size(flags);
    const LaneShape address = shapes_.of(hook->address());
    if (address.stride == 0) flags |= group_hooks::same_address;
    const auto* atomic = dyn_cast<AtomicRMWInst>(&access);
    if (atomic != nullptr)
        flags |= group_hooks::is_atomic | static_cast<std::uint32_t>(*lane_atomic(*atomic))
                                              << group_hooks::operation_shift;

    const bool is_contiguous = address.stride == size && bits::alignment_mask(flags) < size;
    const bool can_be_whole = atomic == nullptr && shapes_.of(hook->base()).is_uniform() &&
                              shapes_.of(hook->origin()).is_uniform() &&
                              (is_contiguous || address.is_uniform() || (address.stride == 0 && isa<LoadInst>(access)));
    if (!can_be_whole) return emit_scattered(access, flags);

    Value* place = find_whole(*hook, flags);
    auto* load = dyn_cast<LoadInst>(&access);
    if (load != nullptr && !shapes_.of(load).is_uniform())
        return load_whole(*load, place, [&] { call_each(*hook, flags, nullptr); });
    const auto whole = [&] {
        if (load == nullptr) return store_whole(cast<StoreInst>(access), place);
        set(load, FirstLane, builder_.CreateAlignedLoad(load->getType(), place, Align(1)));
    };
    either(builder_.CreateIsNull(place), [&] { emit_scattered(access, flags); }, whole, true);
}

} // namespace gridlens::cpu
