// The layout of what a kernel records on a GPU. The host and recorder.cu both compile this.
#pragma once

#include <cstdint>

namespace gridlens::gpu::recording {

inline constexpr std::uint32_t lanes = 32;
inline constexpr std::uint16_t no_origin = 0xffff;
inline constexpr std::uint64_t no_event = ~std::uint64_t{0};
/// Room for recorder.cu's own state of a thread.
inline constexpr std::uint32_t context_bytes = 160;
/// So many regions are in constant memory too, where checking against them costs no load.
inline constexpr std::uint32_t fast_regions = 1024;
/// The first faults are all listed. After them, only those that change what a finding will say.
inline constexpr std::uint32_t listed_faults = 1 << 16, most_faults = 2 * listed_faults;
inline constexpr std::uint32_t scratch_places = 1024;
inline constexpr std::uint32_t most_marked_steps = 64;

/// Each kernel has two entries. The detailed one also counts steps and records stories.
enum class Entry : std::uint32_t { Plain, Short, Detailed };
/// A short entry's kernel has no loop, no call and at most so many accesses.
inline constexpr std::uint32_t most_short_accesses = 6;

/// What is known of an origin before any launch: its element size, shifted, and these bits.
namespace facts {
inline constexpr std::uint32_t is_based = 1, is_global = 2, size_shift = 2;
} // namespace facts

/// The first buffers of a launch have a bit each, which threads gather in registers. `unwanted` is for memory that is
/// no buffer. Any other buffer has no bit, and is noted in Launch::uses at each access.
namespace use_bits {
inline constexpr std::uint32_t unwanted = 1U << 31;
} // namespace use_bits

struct Use {
    std::uint32_t read, written;
};

struct Region {
    std::uint64_t begin, size, address;
    std::uint64_t element_starts; ///< At how many of its bytes a whole element can start.
    std::uint32_t facts;
    std::uint16_t has_elements; ///< Threads note the elements that they touch there.
    std::uint16_t is_bad_pointer;
    std::uint32_t use_bit;
};

/// Addresses that belong to one origin. Those within `reach` outside it do too, unless another is nearer.
struct Stretch {
    std::uint64_t begin, end;
    std::uint32_t origin, reach;
};

/// What one thread did. Its elements count from its group's bases.
struct Lane {
    static constexpr std::uint32_t worked = 1, faulted = 2, lacks_elements = 4;
    std::int64_t write, read;
    std::uint64_t turned_away, steps;
    std::uint32_t write_origin, write_count, read_origin, read_count;
    std::uint32_t flags;
};

/// One way for a group to behave, found by the hash of its lanes. Nearly all warps of a regular launch share one.
struct Slot {
    std::uint64_t hash;
    std::uint32_t shape;   ///< Its `lanes` entries start at `shape * lanes`.
    std::uint32_t members; ///< A bit for each lane; 0 if there was no room for them.
};

/// The lanes of a warp that finished together: usually all.
struct Group {
    std::int64_t write_base, read_base;
    std::uint32_t slot; ///< Plus 1; 0 if not recorded.
    std::uint32_t warp; ///< Counted through the whole grid.
};

struct BlockStart {
    std::uint32_t rank, sm;
};

struct Event {
    static constexpr std::uint16_t outcome = 1, turned_away = 2, faulted = 4;
    std::int64_t first;
    std::uint64_t second;
    std::uint32_t site;
    std::uint32_t thread; ///< From Launch::first_story_thread.
    std::uint16_t origin, flags;
};

enum class FaultKind : std::uint16_t { Outside, BadPointer, Misaligned, Assert };

struct Fault {
    std::uint64_t thread; ///< Counted through the whole grid.
    std::int64_t offset;
    std::uint32_t site;
    std::uint16_t origin;
    FaultKind kind;
};

/// Sums up a site's faults, however many. The host sets `line`.
struct SiteFaults {
    std::uint64_t lowest_thread = ~std::uint64_t{0};
    std::int64_t lowest = INT64_MAX, highest = INT64_MIN;
    /// Those that first failed on this line here: by an overrun, and in any other way.
    std::uint64_t threads[2] = {};
    std::uint32_t line = 0;
};

struct Counters {
    std::uint64_t events, faults;
    std::uint32_t tickets, shapes, strays, late_faults;
    Use used; ///< Of Region::use_bit.
};

struct Launch {
    const Region* regions;
    const Stretch* stretches; ///< Sorted.
    std::uint32_t stretch_count;
    std::uint32_t unchecked_origin, null_origin, host_origin, heap_origin;
    std::uint64_t guards, guards_switched_off;
    Counters* counters;
    Use* uses; ///< By origin.

    std::uint64_t recorded_blocks;
    std::uint32_t block_warps, whole_warp_threads;
    std::uint32_t last_warp_lanes; ///< A bit for each lane of a block's last warp, if that is short.
    std::uint32_t lanes_can_wait;  ///< Before compute capability 7.0, a shuffle may name only lanes that run together.
    BlockStart* starts;
    Group* groups; ///< For each warp, the group that holds its first lane.
    Group* strays; ///< The other groups.
    Slot* slots;
    Lane* shapes;
    std::uint32_t slot_mask, most_strays, most_shapes;
    std::uint32_t shapes_with_elements; ///< After so many, lanes leave their elements out, and so share shapes again.

    std::uint32_t step_count;
    std::uint32_t* steps; ///< How often each thread entered each step; or null.
    std::uint64_t first_story_thread, story_threads, most_events;
    Event* events;

    Fault* faults;
    SiteFaults* site_faults;
    std::uint8_t* scratch; ///< Zeros for invalid reads, then `scratch_places` places for invalid writes.
};

} // namespace gridlens::gpu::recording
