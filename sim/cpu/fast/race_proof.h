// Proves that threads running in step did not race, and so gave the result that they give one at a time.
//
// It keeps one number a location for each kind of access: the thread's, counted on across barriers, blocks and
// launches. So nothing needs clearing, and whole groups compare at once. It names no witness: on any doubt the
// general engine runs the launch again, or replays it.
//
// Cores share the marks without locks. So the marks are exact only for a location that one core uses, and
// fast/launch_footprint.h answers for the others.
#pragma once

#include "sim/cpu/fast/lane_access.h"
#include "sim/cpu/vectorise/kernel_traits.h"
#include "sim/os/mapping.h"
#include "sim/os/zeroed_array.h"

#include <atomic>
#include <map>

namespace gridlens::cpu {

/// The marks of one allocation, or of a block's shared memory.
struct Marks {
    int shift = 0;                           ///< A location is `1 << shift` bytes.
    std::array<std::uint32_t*, 3> by_kind{}; ///< Null for a kind that the launch cannot make.

    /// What earlier launches left is ignored, so each can choose its own size of location.
    void start_launch(std::uint64_t bytes, const MemoryUse& use);

private:
    /// Large ones get huge pages. Small ones come from the heap, since cores that map memory wait for each other.
    std::array<Mapping, 3> large_;
    std::array<ZeroedArray<std::uint32_t>, 3> small_;
    std::array<std::uint64_t, 3> capacity_{};
};

/// Kept between launches.
struct MarkStore {
    std::map<std::uint32_t, Marks> by_allocation;
    std::atomic<std::uint64_t> next_number = 1;
};

/// Where the threads get new numbers, the widest first. Only kernels with __syncwarp have the last two.
enum class Tick : std::uint8_t { Block, Barrier, NextWarp, WarpSync };

/// Hands out the numbers of one core's threads.
struct MarkClock {
    std::atomic<std::uint64_t>* next_number = nullptr; ///< All cores draw on it.
    std::uint32_t span = 0;                            ///< Numbers an interval: a power of two, above the block's size.
    bool forgets_blocks = false;                       ///< Earlier blocks count as earlier launches.
    /// The first number of the launch, and the first since the latest Tick of each kind or a wider one.
    std::uint32_t launch = 0, block = 0, barrier = 0, warp = 0, interval = 0;
    std::uint32_t end = 0; ///< Of the numbers drawn.
    bool touched = true, has_run_out = false;

    static std::uint32_t span_for(std::uint64_t threads) {
        return static_cast<std::uint32_t>(std::bit_ceil(threads + 1));
    }
    void tick(Tick kind) {
        if (touched) renumber();
        if (kind <= Tick::NextWarp) warp = interval;
        if (kind <= Tick::Barrier) barrier = interval;
        if (kind == Tick::Block) block = interval;
        if (forgets_blocks) launch = block;
    }

private:
    void renumber();
};

struct ProofResult {
    bool in_doubt = false;
    bool blocks_signal = false; ///< An atomic met another block's.
    LaneMask contested = 0;     ///< Lanes that overwrote another thread's write.
};

/// The access must consist of whole locations.
ProofResult prove(const Marks& marks, MarkClock& clock, const LaneAccess& access);

/// Lanes that would find some, or all, of their bytes not yet set by this block.
struct UnsetLanes {
    LaneMask partly = 0, wholly = 0;
};
UnsetLanes find_unset(const Marks& marks, const MarkClock& clock, const LaneAccess& access);

/// For atomics on one location each of shared memory, which begins at the address `start`. Returns whether there is a
/// doubt, and adds the lanes that found their location unset.
bool prove_scattered_atomics(const Marks& marks, MarkClock& clock, std::uint32_t first, LaneMask lanes,
                             const LaneValues& scratch, std::uint64_t start, LaneMask& unset);

} // namespace gridlens::cpu
