// What one core has to tell of some consecutive blocks of the order. All of it waits for its turn in fast/batch_log.h.
#pragma once

#include "sim/cpu/engine/failed_assert.h"
#include "sim/cpu/vectorise/group_context.h"
#include "sim/device/footprint.h"
#include "sim/record/picture.h"

namespace gridlens::cpu {

/// When the general engine would do something, within its block. It runs the threads in turn, each up to a barrier or
/// a warp function, and then goes round again. So the barriers passed count first, then the warp functions since, and
/// then the thread's place in the order, which is added to this.
using Moment = std::uint64_t;
inline constexpr std::uint32_t most_rounds = (1 << 22) - 1;

constexpr Moment moment_at(std::uint32_t barriers, std::uint32_t rounds) {
    return Moment{barriers} << 32 | Moment{rounds} << 10;
}
constexpr bool in_one_round(Moment one, Moment other) {
    return one >> 10 == other >> 10;
}

/// An atomic on global memory whose result no thread sees.
struct DeferredAtomic {
    Moment moment = 0;
    std::uint64_t offset = 0, value = 0;
    std::uint32_t site = 0, origin = 0;
    std::uint32_t serial = 0; ///< Keeps one thread's in order.
    std::uint16_t thread = 0;
    LaneAtomic operation = LaneAtomic::Add;
    std::uint8_t size = 0;
};

enum class FaultKind : std::uint8_t { OutOfBounds, Misaligned, UnsetRead, MissedBarrier, Assert };

struct FaultKey {
    FaultKind kind = FaultKind::OutOfBounds;
    std::uint32_t site = 0, origin = 0;

    bool is_invalid_access() const { return kind <= FaultKind::Misaligned; }
    bool operator==(const FaultKey&) const = default;
};

/// The first time that some lanes of a group make one mistake.
struct Fault {
    FaultKey key;
    std::uint32_t first = 0; ///< The flat number of the thread in lane 0.
    LaneMask lanes = 0;
    std::int64_t offset = 0, stride = 0; ///< Of an access: lane 0's in bytes from element 0, and the step to the next.
    std::uint32_t first_arrived = 0, arrived = 0; ///< At a barrier.
    FailedAssert failed;
    std::array<Moment, most_lanes / warp_size> moments{}; ///< For each warp of the group, with no place added.
};

/// How far the invalid accesses of one kind and site reached, in bytes from element 0.
struct FaultReach {
    FaultKey key;
    std::int64_t lowest = 0, highest = 0;
};

struct PrintedText {
    Moment moment = 0;
    std::uint32_t thread = 0, site = 0;
    std::size_t begin = 0, end = 0; ///< In Batch::text.
};

struct Batch {
    struct Block {
        record::BlockStart start;
        bool has_ended = false;
        std::optional<record::Picture::Shape> shape;
        std::uint32_t shared_pattern = 0; ///< For a Survey.
        /// Where its entries end in the batch's lists. They start where the previous block's end.
        std::size_t atomics_end = 0, faults_end = 0, prints_end = 0;
    };

    std::uint64_t first_rank = 0;
    std::vector<Block> blocks;
    std::vector<DeferredAtomic> atomics; ///< Each block's are in order, if that matters.
    std::vector<Fault> faults;
    std::vector<FaultReach> reaches;
    std::vector<PrintedText> prints;
    std::string text;
    std::vector<record::GuardSpan> spans;
    std::vector<std::pair<std::uint32_t, ReadSample>> reads; ///< By origin.

    std::size_t bytes() const {
        return atomics.size() * sizeof(DeferredAtomic) + faults.size() * sizeof(Fault) +
               prints.size() * sizeof(PrintedText) + text.size();
    }
    /// Keeps the memory.
    void clear() {
        blocks.clear();
        atomics.clear();
        faults.clear();
        reaches.clear();
        prints.clear();
        text.clear();
        reads.clear();
    }
};

} // namespace gridlens::cpu
