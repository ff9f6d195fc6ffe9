// Proves that threads running in step did not race, and so gave the result that they give one at a time.
//
// It keeps one number a location for each kind of access: the thread's, counted on across barriers, blocks and
// launches. So nothing needs clearing, and whole groups compare at once. It names no witness: on any doubt the
// general engine runs the launch again.
#pragma once

#include "sim/cpu/check/shadow.h"
#include "sim/cpu/vectorise/group_context.h"
#include "sim/os/mapping.h"

#include <map>

namespace gridlens::cpu {

/// The marks of one allocation or shared array.
struct Marks {
    std::uint64_t bytes = 0;
    int shift = -1;             ///< A location is `1 << shift` bytes; -1 before the first access.
    bool notes_writers = false; ///< Whether ProofResult::contested is wanted.
    std::array<Mapping, 3> by_kind;
    std::array<bool, 3> in_use{}; ///< In this launch.
};

/// Hands out the threads' numbers.
struct MarkClock {
    std::uint32_t launch = 1, block = 1, interval = 1; ///< The first number of each that is under way.
    std::uint32_t span = 0;                            ///< Numbers an interval: a power of two, above the block's size.
    bool touched = false;

    void start_launch(std::uint32_t threads);
    /// False if the numbers have run out.
    bool advance();
};

/// Kept between launches.
struct MarkStore {
    std::map<std::uint32_t, Marks> by_allocation;
    MarkClock clock;
};

struct ProofResult {
    bool in_doubt = false;
    bool blocks_signal = false; ///< An atomic met another block's.
    LaneMask unset = 0;         ///< Lanes that found no write of this block.
    LaneMask contested = 0;     ///< Lanes that overwrote another thread's write.
};

/// Whether several threads have read all these bytes since the last barrier, so that one more read changes nothing.
inline bool is_widely_read(const Marks& marks, const MarkClock& clock, std::uint64_t begin, std::uint64_t end) {
    if (!marks.in_use[Shadow::Reads]) return false;
    const auto* reads = reinterpret_cast<const std::uint32_t*>(marks.by_kind[Shadow::Reads].data());
    const std::uint32_t several = clock.interval + clock.span - 1;
    const std::uint32_t* at = reads + (begin >> marks.shift);
    const std::uint32_t* last = reads + ((end - 1) >> marks.shift);
    if (*last != several) return false;
    std::uint32_t others = 0;
    for (; at + 7 <= last; at += 8) {
        for (int index = 0; index < 8; ++index) others |= at[index] ^ several;
    }
    for (; at < last; ++at) others |= *at ^ several;
    return others == 0;
}

/// `first` is the flat number of lane 0, and lane N accesses `size` bytes at `offset + N * size`.
ProofResult prove_contiguous(Marks& marks, MarkClock& clock, Shadow::Kind kind, std::uint32_t first, LaneMask lanes,
                             std::uint64_t offset, std::uint32_t size);
/// All the lanes access `size` bytes at `offset`.
ProofResult prove_same_place(Marks& marks, MarkClock& clock, Shadow::Kind kind, std::uint32_t first, LaneMask lanes,
                             std::uint64_t offset, std::uint32_t size);

} // namespace gridlens::cpu
