// What the fast engine must know of a kernel before it runs it.
#pragma once

#include "sim/cpu/vectorise/group_context.h"
#include "sim/trace/program.h"

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

namespace gridlens::cpu {

/// What a kernel's code can do with some memory.
struct MemoryUse {
    bool reads = false, writes = false;
    /// The operation and size of one of its atomics. A subtraction counts as an addition.
    std::optional<std::pair<LaneAtomic, std::uint32_t>> atomic;
    bool uses_results = false; ///< Of its atomics.
    bool commutes = true;      ///< Its atomics give the same in any order.
    int shift = 4;             ///< The address and size of every access are multiples of `1 << shift`.

    void add(const MemoryUse& other) {
        reads |= other.reads;
        writes |= other.writes;
        uses_results |= other.uses_results;
        commutes = commutes && other.commutes && (!atomic || !other.atomic || atomic == other.atomic);
        if (!atomic) atomic = other.atomic;
        shift = std::min(shift, other.shift);
    }
    /// No thread ever sees what its atomics leave, so they can wait until their block's turn has come.
    bool only_accumulates() const { return atomic && !reads && !writes && !uses_results; }
};

struct KernelTraits {
    GroupShape group;
    std::uint64_t frame_bytes = 0; ///< Of a group.
    std::vector<MemoryUse> uses;   ///< By origin.
    MemoryUse unknown_use;         ///< Through pointers whose origin only the run shows.
    bool has_loops = false, has_barriers = false, syncs_warps = false, resolves_pointers = false;
    bool has_warp_functions = false;
    /// It prints, asserts, fences or has warp functions, and so may have to be undone even if it is free to race.
    bool needs_undo = false;
    std::optional<Location> first_atomic;
    std::optional<std::set<std::uint32_t>> steering; ///< See steering.h.
};

} // namespace gridlens::cpu
