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

void Widener::load_rows(LoadInst& load, Value* place, bool is_masked) {
    Type* type = FixedVectorType::get(load.getType(), shape_.columns);
    SmallVector<Value*> rows;
    for (std::uint32_t row = 0; row < shape_.rows; ++row) {
        Value* from = row_place(load, place, row);
        if (shapes_.of(address_of(load)).stride != 0) {
            Value* values = nullptr;
            if (is_masked) values = builder_.CreateMaskedLoad(type, from, Align(1), row_of(as_lanes(mask_), row));
            rows.push_back(is_masked ? values : builder_.CreateAlignedLoad(type, from, Align(1)));
            continue;
        }
        // The address of a row with no active lane was not checked.
        Value* lanes = builder_.CreateAnd(mask_, shape_.first_row() << row * shape_.columns);
        if (is_masked) from = builder_.CreateSelect(builder_.CreateIsNull(lanes), scratch_field(0), from);
        rows.push_back(
            builder_.CreateVectorSplat(shape_.columns, builder_.CreateAlignedLoad(load.getType(), from, Align(1))));
    }
    set(&load, AllLanes, rows.size() == 1 ? rows.front() : concatenateVectors(builder_, rows));
}

void Widener::store_rows(StoreInst& store, Value* place, bool is_masked) {
    Value* values = vector(store.getValueOperand());
    for (std::uint32_t row = 0; row < shape_.rows; ++row) {
        Value* to = row_place(store, place, row);
        if (is_masked) {
            builder_.CreateMaskedStore(row_of(values, row), to, Align(1), row_of(as_lanes(mask_), row));
        } else {
            builder_.CreateAlignedStore(row_of(values, row), to, Align(1));
        }
    }
}

void Widener::emit_whole(Instruction& access, Value* place) {
    // Masked moves are slow on some processors, and hide the stream from their prefetchers. One row of shared memory
    // needs none: it has margins, and no other core uses it.
    const auto* origin = dyn_cast<ConstantInt>(access_hook_of(access)->origin());
    const bool has_margins =
        shape_.rows == 1 && origin != nullptr && is_shared(plan_.origins[origin->getZExtValue()].kind);
    if (auto* load = dyn_cast<LoadInst>(&access)) {
        if (shapes_.of(load).is_uniform())
            return set(load, FirstLane, builder_.CreateAlignedLoad(load->getType(), place, Align(1)));
        if (has_margins) return load_rows(*load, place, false);
        return either(has_all_lanes(), [&] { load_rows(*load, place, false); }, [&] { load_rows(*load, place, true); });
    }
    auto& store = cast<StoreInst>(access);
    const auto store_some = [&] {
        if (!has_margins) return store_rows(store, place, true);
        Value* values = vector(store.getValueOperand());
        Value* old = builder_.CreateAlignedLoad(values->getType(), place, Align(1));
        builder_.CreateAlignedStore(builder_.CreateSelect(as_lanes(mask_), values, old), place, Align(1));
    };
    either(has_all_lanes(), [&] { store_rows(store, place, false); }, store_some);
}

} // namespace gridlens::cpu
