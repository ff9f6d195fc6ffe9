// Remembers, for each location, the latest accesses that a later one could race with.
#pragma once

#include "sim/cpu/check/page_pool.h"
#include "sim/os/zeroed_array.h"

#include <array>

namespace gridlens::cpu {

/// Who made an access, and when.
struct Stamp {
    std::uint32_t block; ///< Its start rank plus 1; 0 for no access.
    std::uint32_t clock; ///< The block's: it ticks at every barrier, warp sync and fence.
    std::uint32_t site : 20;
    std::uint32_t thread : 10;
    std::uint32_t is_volatile : 1;
    std::uint32_t signals : 1; ///< An atomic, a volatile read, or a volatile write after a fence: part of a hand-over.
};

class Shadow {
public:
    static constexpr std::uint64_t page_bytes = 4096;

    /// One write a location; two reads and two atomics, since any later access is by another thread than one of the
    /// two. Atomics of block scope are kept apart, so that no wider one can take their place.
    enum Kind : std::uint8_t { Writes, Reads, Atomics, BlockAtomics };
    static constexpr std::size_t stamps_of(Kind kind) { return kind == Writes ? 1 : 2; }

    struct Page {
        std::array<Stamp*, 4> stamps; ///< By Kind; null until there is such an access.
        std::uint8_t shift;           ///< A location is `1 << shift` bytes: as wide as the accesses so far allow.
        bool in_use;
    };

    Shadow(std::uint64_t bytes, PagePool& pool) : pages_(bytes / page_bytes + 1), pool_(&pool) {}

    /// Ready for an access whose offset and size are multiples of `1 << shift`.
    Page& page(std::uint64_t offset, Kind kind, std::uint8_t shift) {
        Page& found = pages_[offset / page_bytes];
        if (found.stamps[kind] == nullptr || found.shift > shift) prepare(found, kind, shift);
        return found;
    }

private:
    void prepare(Page& page, Kind kind, std::uint8_t shift);
    Stamp* take(Kind kind, std::uint8_t shift);

    ZeroedArray<Page> pages_;
    PagePool* pool_;
};

} // namespace gridlens::cpu
