// One simulated thread of the general engine.
#pragma once

#include "sim/cpu/general/fiber.h"
#include "sim/cpu/lower/thread_context.h"
#include "sim/record/picture.h"

namespace gridlens::cpu {

class BlockRun;
class LaunchRun;

/// A thread that is `ToStart` has no stack: it starts at its ThreadContext::point.
enum class Waiting : std::uint8_t { ToStart, No, AtBarrier, ForWarp, Spinning, Exited };

/// What starts afresh with each block.
struct ThreadProgress {
    Waiting waiting = Waiting::ToStart;
    std::uint32_t polls = 0; ///< Reads of flags and locks.
    std::uint32_t unchanged_polls = 0;
    std::uint32_t events = 0;
    std::uint32_t call_depth = 0; ///< In recursive functions.
    std::uint64_t guards_passed = 0;
    std::int64_t latest_write = 0, latest_read = 0;
    /// Its address plus 1, in global memory and in shared, to recognise a lost update.
    std::array<std::uint64_t, 2> latest_checked_read{};
    /// A bit for each entry of a log that counts this thread already.
    std::uint64_t in_invalid_accesses = 0, in_races = 0, in_incidents = 0, in_probe_hits = 0;
};

struct Thread : ThreadContext, ThreadProgress {
    BlockRun* block = nullptr;
    LaunchRun* run = nullptr;
    record::ThreadRecord* record = nullptr;
    BlockStory* story = nullptr;
    std::uint32_t place = 0; ///< In the thread order.
    Fiber fiber;

    bool keeps_step = false; ///< With its warp; see lockstep.cpp.
    std::uint32_t loop_passes = 0;
    std::uint64_t place_in_code = 0;

    /// The barrier or warp operation that it waits at.
    struct Call {
        std::uint32_t site = 0;
        std::uint8_t operation = 0;
        std::uint32_t mask = 0, lane = 0, clamp = 0;
        std::uint64_t value = 0, result = 0;
    } call;

    struct Poll {
        const void* place = nullptr;
        std::uint64_t value = 0;
    };
    std::array<Poll, 4> polled;
    std::size_t atomic_event = 0; ///< Its place in the story plus 1, until the value is filled in.

    /// Adds the thread to a log's entry, unless it is there.
    template <class Log>
    void count_once(std::uint64_t& counted, Log& log, std::size_t entry, ThreadId id) {
        const std::uint64_t bit = std::uint64_t{1} << entry % 64;
        if ((counted & bit) == 0) log[entry].threads.add(id);
        counted |= bit;
    }
};

} // namespace gridlens::cpu
