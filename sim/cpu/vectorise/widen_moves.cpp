// Moves the values of an access that was checked for the whole group: one vector, or one value, for each row.
#include "sim/cpu/vectorise/widener.h"

#include <llvm/Analysis/VectorUtils.h>

namespace gridlens::cpu {
using namespace llvm;

Value* Widener::has_all_lanes() {
    return builder_.CreateICmpEQ(mask_, builder_.getInt64(~LaneMask{0} >> (most_lanes - lanes_)));
}

Value* Widener::row_place(Instruction& access, Value* place, std::uint32_t row) {
    Value* address = address_of(access);
    Value* across = builder_.getInt64(shapes_.of(address).stride.value_or(0) * shape_.columns);
    return builder_.CreatePtrAdd(place,
                                 builder_.CreateMul(builder_.CreateAdd(gap(address), across), builder_.getInt64(row)));
}

Value* Widener::row_of(Value* values, std::uint32_t row) {
    return builder_.CreateShuffleVector(values, createSequentialMask(row * shape_.columns, shape_.columns, 0));
}

Value* Widener::lanes_in_row(std::uint32_t row) {
    return builder_.CreateTrunc(builder_.CreateLShr(mask_, row * shape_.columns), builder_.getIntNTy(shape_.columns));
}

Value* Widener::row_mask(std::uint32_t row) {
    return builder_.CreateBitCast(lanes_in_row(row), FixedVectorType::get(builder_.getInt1Ty(), shape_.columns));
}

/// Masked moves are slow on some processors, and hide the stream from their prefetchers. One row of shared memory needs
/// none: it has margins, and no other core uses it.
bool Widener::has_margins(const Instruction& access) const {
    const auto* origin = dyn_cast<ConstantInt>(access_hook_of(access)->origin());
    return shape_.rows == 1 && origin != nullptr && is_shared(plan_.origins[origin->getZExtValue()].kind);
}

/// Every path leaves only where each row's values are. To join the values themselves would spill them.
void Widener::load_whole(LoadInst& load, Value* place, function_ref<void()> gather) {
    const bool is_one_a_row = shapes_.of(address_of(load)).stride == 0;
    Type* row_type = is_one_a_row ? load.getType() : FixedVectorType::get(load.getType(), shape_.columns);
    SmallVector<AllocaInst*> places;
    IRBuilder<> entry(&group_->getEntryBlock(), group_->getEntryBlock().begin());
    for (std::uint32_t row = 0; row < shape_.rows; ++row) places.push_back(entry.CreateAlloca(entry.getPtrTy()));
    const auto set_places = [&](function_ref<Value*(std::uint32_t)> place_of) {
        for (std::uint32_t row = 0; row < shape_.rows; ++row) builder_.CreateStore(place_of(row), places[row]);
    };
    const auto in_scratch = [&](std::uint32_t row) {
        return builder_.CreateConstGEP1_32(load.getType(), scratch_field(offsetof(LaneValues, values)),
                                           row * shape_.columns);
    };
    const auto gathered = [&](std::uint32_t row) {
        if (!is_one_a_row) return in_scratch(row);
        Value* lanes = builder_.CreateOr(lanes_in_row(row), LaneMask{1} << (shape_.columns - 1));
        Value* first = builder_.CreateBinaryIntrinsic(Intrinsic::cttz, lanes, builder_.getTrue());
        return builder_.CreateGEP(load.getType(), in_scratch(row),
                                  builder_.CreateZExtOrTrunc(first, builder_.getInt64Ty()));
    };
    const auto direct = [&](std::uint32_t row) { return row_place(load, place, row); };
    // The addresses of the other lanes were not checked.
    const auto masked = [&](std::uint32_t row) {
        if (is_one_a_row)
            return builder_.CreateSelect(builder_.CreateIsNull(lanes_in_row(row)), in_scratch(row), direct(row));
        builder_.CreateAlignedStore(builder_.CreateMaskedLoad(row_type, direct(row), Align(1), row_mask(row)),
                                    in_scratch(row), Align(1));
        return in_scratch(row);
    };
    either(
        builder_.CreateIsNull(place),
        [&] {
            gather();
            set_places(gathered);
        },
        [&] {
            if (has_margins(load)) return set_places(direct);
            either(has_all_lanes(), [&] { set_places(direct); }, [&] { set_places(masked); });
        },
        true);

    SmallVector<Value*> rows;
    for (AllocaInst* from : places)
        rows.push_back(builder_.CreateAlignedLoad(row_type, builder_.CreateLoad(builder_.getPtrTy(), from), Align(1)));
    for (Value*& row : rows) row = is_one_a_row ? builder_.CreateVectorSplat(shape_.columns, row) : row;
    set(&load, AllLanes, rows.size() == 1 ? rows.front() : concatenateVectors(builder_, rows));
}

void Widener::store_rows(StoreInst& store, Value* place, bool is_masked) {
    Value* values = vector(store.getValueOperand());
    for (std::uint32_t row = 0; row < shape_.rows; ++row) {
        Value* to = row_place(store, place, row);
        if (is_masked) {
            builder_.CreateMaskedStore(row_of(values, row), to, Align(1), row_mask(row));
        } else {
            builder_.CreateAlignedStore(row_of(values, row), to, Align(1));
        }
    }
}

void Widener::store_whole(StoreInst& store, Value* place) {
    if (shapes_.of(address_of(store)).is_uniform()) {
        Value* value = store.getValueOperand();
        value =
            shapes_.of(value).is_uniform() ? scalar(value) : builder_.CreateExtractElement(vector(value), last_lane());
        builder_.CreateAlignedStore(value, place, Align(1));
        return;
    }
    const auto store_some = [&] {
        if (!has_margins(store)) return store_rows(store, place, true);
        Value* values = vector(store.getValueOperand());
        Value* old = builder_.CreateAlignedLoad(values->getType(), place, Align(1));
        builder_.CreateAlignedStore(builder_.CreateSelect(as_lanes(mask_), values, old), place, Align(1));
    };
    either(has_all_lanes(), [&] { store_rows(store, place, false); }, store_some);
}

} // namespace gridlens::cpu
