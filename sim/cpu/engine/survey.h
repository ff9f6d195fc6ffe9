// What the fast engine learns of a launch whose result it cannot give.
//
// If nothing that threads write steers them, each takes the same path and makes the same accesses in any order, even
// with a race. So the fast engine still gives the picture and the costs, and shows which memory needs watching. The
// general engine then replays the launch for its result, and checks only that memory: see general/replay.h.
#pragma once

#include "sim/os/zeroed_array.h"
#include "sim/record/picture.h"

namespace gridlens::cpu {

struct Survey {
    static constexpr std::uint64_t most_blocks = 1 << 22;

    struct Block {
        record::Picture::Shape shape;
        /// Blocks with one number, other than 0, make the same accesses to shared memory between the same barriers.
        std::uint32_t shared_pattern;
        bool has_faults; ///< Races and reads of unset shared memory do not count.
    };

    Survey(std::uint64_t block_count, std::size_t origins) : blocks(block_count), has_faults(origins) {}

    ZeroedArray<Block> blocks;       ///< By rank.
    std::vector<bool> has_faults;    ///< By origin: an invalid access, or a read of unset global memory.
    bool doubts_global = false;      ///< Threads may race there.
    bool doubts_shared = false;      ///< Threads may race there, or read what is unset.
    bool only_barriers_wait = false; ///< So a pattern fixes the order of a block's accesses too.
};

} // namespace gridlens::cpu
