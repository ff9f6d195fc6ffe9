// Decides which accesses the general engine checks in a launch that has a Survey. The rest go straight to memory.
//
// It checks the memory that the survey doubts. Nothing in shared memory outlives a block, so blocks with one pattern
// make the same mistakes there. Once such a block has changed nothing in the findings but their counts, the pattern is
// settled: its later blocks only add those counts. A block that then checks nothing is bare: see bare_blocks.h.
#pragma once

#include "sim/cpu/general/bare_blocks.h"

namespace gridlens::cpu {

class Replay {
public:
    /// `block_at` gives the block of a rank.
    Replay(LaunchRun& run, const std::function<std::uint64_t(std::uint64_t)>& block_at);

    /// Returns BlockContext::shortcuts. `calls_every_hook` if the block's code takes none of them.
    const std::int64_t* start_block(record::BlockStart start, bool calls_every_hook);
    void end_block();

    /// Whether the block would call no hook, if it started now.
    bool is_bare(record::BlockStart start) const;
    /// Whether it is one BareStretch with the block before, if both are bare.
    bool goes_on(std::uint64_t rank) const {
        return survey_.blocks[rank].shared_pattern == survey_.blocks[rank - 1].shared_pattern;
    }
    /// For BareStretch.
    bool is_independent(std::uint64_t rank) const;
    const std::int64_t* bare_shortcuts() const { return skipping_all_.data(); }

private:
    /// An entry of a log that is about shared memory.
    struct Mistake {
        bool is_race = false;
        std::size_t entry = 0;
        std::uint64_t threads = 0;
        std::array<std::uint64_t, 5> details{}; ///< They change whenever anything but the count does, or might have.
    };
    struct Pattern {
        std::uint64_t lowest_block = ~std::uint64_t{0};
        std::uint64_t settled_in = 0; ///< The `revision_` for which `added` holds.
        std::vector<Mistake> added;   ///< With one block's threads.
        bool may_see_leftovers = true;
    };

    std::vector<Mistake> shared_mistakes() const;
    bool is_settled(record::BlockStart start) const;

    LaunchRun& run_;
    const Survey& survey_;
    std::vector<std::int64_t> checking_shared_, skipping_shared_, skipping_all_;
    bool checks_global_, checks_shared_, has_global_atomics_ = false;
    std::vector<Pattern> patterns_; ///< Empty if none may be settled.
    record::BlockStart start_;
    std::uint64_t revision_ = 1;
    std::optional<std::vector<Mistake>> before_; ///< If the running block is checked, and may settle its pattern.
};

} // namespace gridlens::cpu
