// One core's running totals of deferred atomics that commute, such as those that add a block's histogram to the grid's.
// Only one core at a time performs deferred atomics, so the fewer it is given, the better.
#pragma once

#include "sim/cpu/fast/batch.h"
#include "sim/cpu/fast/lane_access.h"
#include "sim/cpu/fast/lane_atomics.h"

namespace gridlens::cpu {

class AtomicTotals {
public:
    /// Adds the atomics of a block with this rank. `like` has all that the lanes share, and `begin` is the address of
    /// its offset 0. Each place must have one operation and size throughout. Returns the lanes that found no room.
    template <class Bits>
    LaneMask add(std::uint32_t rank, const DeferredAtomic& like, std::uint64_t begin, const LaneValues& scratch,
                 LaneMask lanes) {
        if (totals_.empty()) totals_.resize(room);
        const bool subtracts = like.operation == LaneAtomic::Subtract;
        const LaneAtomic operation = subtracts ? LaneAtomic::Add : like.operation;
        const std::uint32_t origin = like.origin;
        bool met = false;
        const LaneMask left = lanes_that(lanes, [&](int lane) {
            const std::uint64_t offset = scratch.addresses[lane] - begin;
            const Bits value = subtracts ? -scratch.value_of<Bits>(lane) : scratch.value_of<Bits>(lane);
            auto& [total, first_rank] = totals_[(offset / sizeof(Bits) + origin * (room / 4 + 16)) % room];
            if (total.size == 0) [[unlikely]] {
                total = {
                    .offset = offset, .value = value, .origin = origin, .operation = operation, .size = sizeof(Bits)};
                first_rank = rank;
                return false;
            }
            if (total.offset != offset || total.origin != origin) return true;
            const auto old = static_cast<Bits>(total.value);
            total.value = operation == LaneAtomic::Add ? old + value : combine(operation, old, value);
            met |= first_rank != rank;
            return false;
        });
        blocks_met_ |= met;
        return left;
    }

    /// Whether two blocks added to one total.
    bool blocks_met() const { return blocks_met_; }

    /// Calls `visit` with the rank of the first block in each total, and one atomic that does what all of its did.
    void for_each(auto visit) const {
        for (const Total& total : totals_) {
            if (total.atomic.size != 0) visit(total.first_rank, total.atomic);
        }
    }

private:
    static constexpr std::uint64_t room = 2048;
    struct Total {
        DeferredAtomic atomic;
        std::uint32_t first_rank = 0;
    };

    std::vector<Total> totals_;
    bool blocks_met_ = false;
};

} // namespace gridlens::cpu
