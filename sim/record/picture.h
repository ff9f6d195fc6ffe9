// Turns what each thread did into the launch's states, counts and block patterns.
#pragma once

#include "sim/device/rules.h"
#include "sim/os/brief_mutex.h"
#include "sim/record/launch_memory.h"
#include "sim/record/recent.h"

#include <array>
#include <span>

namespace gridlens::record {

static_assert(rules::untouched == no_buffer);

/// What a device notes of one thread.
struct ThreadRecord {
    Touch write, read;
    std::uint64_t turned_away = 0; ///< A bit for each guard slot that skipped some of its work.
    bool worked = false, faulted = false;
    bool operator==(const ThreadRecord&) const = default;
};

struct BlockStart {
    std::uint64_t block = 0;
    std::uint32_t rank = 0;
    std::int32_t sm = -1;
};

class Picture {
public:
    /// Decides which candidates are guards in this launch, in `launch.guards`.
    Picture(const LaunchSetting& setting, const LaunchMemory& memory, Launch& launch);

    /// A bit for each slot.
    std::uint64_t guards() const { return guards_; }
    std::uint64_t guards_switched_off() const { return switched_off_; }

    /// One way for a block to behave.
    struct Shape {
        std::uint32_t number = 0;
        std::int64_t write_base = 0, read_base = 0; ///< Of the block that it was made from.
    };

    struct WholeBlock {
        std::vector<ThreadRecord> threads;
        std::vector<std::uint32_t> steps;
        std::uint32_t tally = 0;
    };
    /// The latest distinct blocks, to spot a repeat without working it out again.
    using RecentBlocks = Recent<WholeBlock, 4>;

    /// `steps` holds, for each thread in turn, a number other than 0 for each of KernelPlan::steps that it entered; or
    /// nothing. Makes the elements of `threads` relative.
    Shape add_shape(std::span<ThreadRecord> threads, std::span<const std::uint32_t> steps) {
        BriefMutex unshared;
        return add_shape(threads, steps, recent_, unshared);
    }
    /// The same for one of several cores. It holds the mutex only to add what it has worked out.
    Shape add_shape(std::span<ThreadRecord> threads, std::span<const std::uint32_t> steps, RecentBlocks& recent,
                    BriefMutex& mutex);
    void add_block(BlockStart start, Shape shape);

    /// For BlockStory::lines_run.
    Bytes lines_run(std::span<const std::uint32_t> steps) const;

    /// Fills in the launch's counts and picks its colour buffer.
    void finish();

private:
    struct Tally {
        std::uint32_t pattern = 0;
        std::uint64_t blocks = 0;
        std::vector<std::uint32_t> stopped, guarded; ///< By slot.
        std::vector<std::uint32_t> lines;
        std::vector<std::pair<std::uint16_t, std::uint32_t>> writers, readers; ///< Threads by buffer.
        /// The same of those that worked; and those of them with no write, and with no element at all.
        std::vector<std::pair<std::uint16_t, std::uint32_t>> working_writers, working_readers;
        std::uint32_t without_write = 0, without_element = 0;
        bool operator==(const Tally&) const = default;
    };

    bool is_guard(const GuardPlan& guard, const LaunchMemory& memory) const;
    std::uint64_t turned_away_by(const ThreadRecord& thread) const;
    ThreadState state_of(const ThreadRecord& thread) const;
    void count_lines(std::span<const std::uint32_t> steps, Tally& tally) const;
    BlockPattern count_threads(std::span<const ThreadRecord> threads, Tally& tally) const;
    std::uint32_t keep(BlockPattern pattern, std::uint64_t hash);
    std::uint32_t keep(Tally tally);
    void settle(const Tally& tally);
    void choose_colour_buffer();
    void count_handlers();

    const LaunchSetting& setting_;
    Launch& launch_;
    std::uint64_t guards_ = 0, switched_off_ = 0, first_halves_ = 0;

    RecentBlocks recent_;
    std::vector<Tally> tallies_;
    std::unordered_multimap<std::uint64_t, std::uint32_t> patterns_by_hash_;
    std::uint64_t blocks_kept_ = 0, cells_kept_ = 0;
    std::vector<std::uint64_t> writers_, readers_;
};

} // namespace gridlens::record
