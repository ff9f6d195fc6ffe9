// Guards and steps: they become updates of the group's lane masks.
#include "sim/cpu/lower/context_fields.h"
#include "sim/cpu/vectorise/widener.h"
#include "sim/device/rules.h"

namespace gridlens::cpu {
using namespace llvm;

void Widener::update_mask(std::size_t number, Value* lanes) {
    Value* place = field_address(builder_, context_field(builder_.getPtrTy(), offsetof(GroupContext, masks)),
                                 number * sizeof(LaneMask));
    builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(builder_.getInt64Ty(), place), lanes), place);
}

Widener::Extremes Widener::extremes_in_row(Value* index, bool is_signed) {
    const std::int64_t stride = shapes_.of(index).stride.value_or(0);
    const auto at_lane = [&](Value* lane) {
        return builder_.CreateAdd(scalar(index), builder_.CreateMul(builder_.CreateTrunc(lane, index->getType()),
                                                                    ConstantInt::getSigned(index->getType(), stride)));
    };
    Value* lowest = at_lane(first_lane());
    Value* highest = at_lane(last_lane());
    if (stride < 0) std::swap(lowest, highest);
    Value* has_not_wrapped = builder_.CreateICmp(is_signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE, lowest, highest);
    return {lowest, highest, has_not_wrapped};
}

/// They are at the group's corners, if the index does not wrap round between them.
Widener::Extremes Widener::extremes_in_group(Value* index, bool is_signed) {
    Type* word = builder_.getInt64Ty();
    const std::int64_t stride = shapes_.of(index).stride.value_or(0), across = stride * (shape_.columns - 1);
    Value* row_step =
        builder_.CreateAdd(builder_.CreateSExt(gap(index), word), builder_.getInt64(stride * shape_.columns));
    Value* down = builder_.CreateMul(row_step, builder_.getInt64(shape_.rows - 1));
    Value* are_right = builder_.getTrue();
    const auto corner = [&](Intrinsic::ID extreme, std::int64_t column) {
        Value* row = builder_.CreateBinaryIntrinsic(extreme, down, builder_.getInt64(0));
        Value* wide = builder_.CreateAdd(builder_.CreateIntCast(scalar(index), word, is_signed),
                                         builder_.CreateAdd(row, builder_.getInt64(column)));
        Value* narrow = builder_.CreateTrunc(wide, index->getType());
        are_right =
            builder_.CreateAnd(are_right, builder_.CreateICmpEQ(builder_.CreateIntCast(narrow, word, is_signed), wide));
        return narrow;
    };
    return {corner(Intrinsic::smin, std::min<std::int64_t>(across, 0)),
            corner(Intrinsic::smax, std::max<std::int64_t>(across, 0)), are_right};
}

bool Widener::is_threshold(const Value* condition) const {
    const auto* comparison = dyn_cast<ICmpInst>(condition);
    if (comparison == nullptr || !comparison->getOperand(0)->getType()->isIntegerTy(32)) return false;
    const LaneShape left = shapes_.of(comparison->getOperand(0)), right = shapes_.of(comparison->getOperand(1));
    return left.stride && right.stride && !left.is_widened && !right.is_widened &&
           left.is_uniform() != right.is_uniform();
}

void Widener::emit_threshold(ICmpInst& comparison) {
    const bool is_on_right = shapes_.of(comparison.getOperand(0)).is_uniform();
    const CmpInst::Predicate test = is_on_right ? comparison.getSwappedPredicate() : comparison.getPredicate();
    Value* limit = scalar(comparison.getOperand(is_on_right ? 0 : 1));
    const Extremes ends = extremes_in_group(comparison.getOperand(is_on_right ? 1 : 0), !comparison.isUnsigned());
    Value* at_lowest = builder_.CreateICmp(test, ends.lowest, limit);
    Value* is_common =
        comparison.isEquality()
            ? builder_.CreateOr(builder_.CreateICmpSLT(limit, ends.lowest), builder_.CreateICmpSGT(limit, ends.highest))
            : builder_.CreateICmpEQ(at_lowest, builder_.CreateICmp(test, ends.highest, limit));
    either(
        builder_.CreateNot(builder_.CreateAnd(ends.are_right, is_common)),
        [&] { set(&comparison, TrueLanes, as_mask(emit_vector(comparison))); },
        [&] { set(&comparison, TrueLanes, builder_.CreateSExt(at_lowest, builder_.getInt64Ty())); }, true);
}

/// Takes the lowest and highest index of the active lanes into a record::GuardSpan.
void Widener::widen_span(Value* span, Value* index) {
    // Most indices have 32 bits, for which the CPU has vector minima.
    const bool is_signed = !isa<ZExtInst>(index);
    if (isa<SExtInst, ZExtInst>(index)) index = cast<Instruction>(index)->getOperand(0);
    Type* word = builder_.getInt64Ty();
    const auto take = [&](Value* lowest, Value* highest) {
        for (const auto& [value, offset, extreme] :
             {std::tuple(lowest, offsetof(record::GuardSpan, lowest), Intrinsic::smin),
              std::tuple(highest, offsetof(record::GuardSpan, highest), Intrinsic::smax)}) {
            Value* place = field_address(builder_, span, offset);
            builder_.CreateStore(builder_.CreateBinaryIntrinsic(extreme, builder_.CreateLoad(word, place),
                                                                builder_.CreateIntCast(value, word, is_signed)),
                                 place);
        }
    };
    const auto take_from_all = [&] {
        const unsigned width = index->getType()->getScalarSizeInBits();
        const auto active_or = [&](const APInt& neutral) {
            return builder_.CreateSelect(as_lanes(mask_), vector(index),
                                         ConstantInt::get(widened(index->getType()), neutral));
        };
        Value* lowest = builder_.CreateIntMinReduce(
            active_or(is_signed ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width)), is_signed);
        take(lowest, builder_.CreateIntMaxReduce(
                         active_or(is_signed ? APInt::getSignedMinValue(width) : APInt::getZero(width)), is_signed));
    };
    const LaneShape shape = shapes_.of(index);
    if (shape.is_uniform()) return take(scalar(index), scalar(index));
    if (!shape.stride || shape.is_widened || (shape.has_gap && index->getType() == word)) return take_from_all();
    Extremes ends = shape.has_gap ? extremes_in_group(index, is_signed) : extremes_in_row(index, is_signed);
    if (shape.has_gap) ends.are_right = builder_.CreateAnd(ends.are_right, has_all_lanes());
    either(builder_.CreateNot(ends.are_right), take_from_all, [&] { take(ends.lowest, ends.highest); }, true);
}

void Widener::emit_guard(const ir::GuardHook& guard) {
    const std::size_t slot = guard.flags() & hooks::test::slot_mask;
    Value* outcome = guard.outcome();
    Value* found_true = lanes_where(isa<Constant>(outcome) ? builder_.getInt1(!cast<Constant>(outcome)->isZeroValue())
                                                           : cast<ZExtInst>(outcome)->getOperand(0));
    const Emitted failed = rules::fails_guard(guard.flags(), emitted(mask_), emitted(found_true));
    Value* passed_before = builder_.getInt64(0);
    if (kernel_.guards[slot].ends_loop) { // No other guard needs to remember who passed.
        const std::size_t passed = kernel_.guards.size() + kernel_.steps.size() + slot;
        Value* masks = context_field(builder_.getPtrTy(), offsetof(GroupContext, masks));
        passed_before =
            builder_.CreateLoad(builder_.getInt64Ty(), field_address(builder_, masks, passed * sizeof(LaneMask)));
        update_mask(passed, builder_.CreateXor(mask_, failed.value));
    }
    update_mask(slot, rules::turned_away(guard.flags(), failed, emitted(passed_before)).value);

    Value* spans = context_field(builder_.getPtrTy(), offsetof(GroupContext, spans));
    when(builder_.CreateIsNotNull(spans), [&] {
        Value* span = field_address(builder_, spans, slot * sizeof(record::GuardSpan));
        widen_span(span, guard.index());
        if (shapes_.of(guard.limit()).is_uniform())
            builder_.CreateStore(scalar(guard.limit()),
                                 field_address(builder_, span, offsetof(record::GuardSpan, limit)));
    });
}

} // namespace gridlens::cpu
