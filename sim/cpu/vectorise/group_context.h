// What vectorised code sees of a group: consecutive threads of a block that run in step, one in each lane.
#pragma once

#include "sim/cpu/lower/thread_context.h"
#include "sim/record/guard_span.h"

#include <array>
#include <cstring>

namespace gridlens::cpu {

inline constexpr std::uint32_t most_lanes = 64;
using LaneMask = std::uint64_t;

/// A group is a rectangle of threads, with the lanes row after row. Where a value or an address is evenly spaced, lane
/// N has `first + N * stride + N / columns * gap`. Most groups have one row, and so no gap.
struct GroupShape {
    std::uint32_t columns = 0, rows = 1;

    std::uint32_t lanes() const { return columns * rows; }
    LaneMask first_row() const { return ~LaneMask{0} >> (most_lanes - columns); }
};

/// Bytes before and after a block's shared memory, so that a whole vector can be moved wherever one lane is inside.
inline constexpr std::uint32_t shared_margin = 8 * most_lanes;

/// Where an origin may be accessed without a call: `size` bytes from `begin`, or from the access's base.
struct AccessWindow {
    std::uint64_t begin = 0, size = 0;
    std::int64_t to_storage = 0;
};

using LaneWords = std::array<std::uint32_t, most_lanes>;

/// The arguments and results of a hook that differ from lane to lane.
struct LaneValues {
    alignas(64) std::array<std::uint64_t, most_lanes> addresses, bases;
    alignas(64) std::array<std::uint8_t, 8 * most_lanes> values; ///< Packed at the value's own size.
    alignas(64) LaneWords words;
    alignas(64) std::array<LaneWords, 3> operands;

    template <class Bits>
    Bits value_of(int lane) const {
        Bits value = 0;
        std::memcpy(&value, &values[lane * sizeof value], sizeof value);
        return value;
    }
};

/// An access by a group, for later blocks to be compared with. See fast/shared_proof.h and fast/repeated_work.h.
struct AccessStep {
    std::uint64_t address = 0; ///< Lane 0's.
    LaneMask lanes = 0;
    std::int64_t gap = 0;
    std::uint64_t tag = 0; ///< A `shared_tag` or a `work_tag`, plus the number of the group's first thread.
    auto operator<=>(const AccessStep&) const = default;
};

/// A block that makes more is not compared with.
inline constexpr std::size_t most_block_steps = 1 << 19;

/// No access and no Tick equals it.
inline constexpr AccessStep no_step{.tag = ~std::uint64_t{0}};

/// A tag tells this many sites in a row apart.
inline constexpr std::uint32_t tagged_sites = 1 << 15;

/// For an access that lies within shared memory, which has less than `1 << 18` bytes. `kind` is a Shadow::Kind.
constexpr std::uint64_t shared_tag(std::uint32_t site, std::uint32_t kind, std::uint64_t size, std::int64_t stride) {
    return static_cast<std::uint64_t>(stride) << 45 | size << 27 | std::uint64_t{site % tagged_sites} << 12 |
           kind << 10;
}

struct SharedTag {
    std::uint32_t first, kind;
    std::uint64_t size;
    std::int64_t stride;
};
constexpr SharedTag read_shared_tag(std::uint64_t tag) {
    return {static_cast<std::uint32_t>(tag & 1023), static_cast<std::uint32_t>(tag >> 10 & 3), tag >> 27 & 0x3ffff,
            static_cast<std::int64_t>(tag) >> 45};
}

constexpr std::uint64_t work_tag(std::uint32_t origin, std::uint32_t flags) {
    return std::uint64_t{origin} << 42 | std::uint64_t{flags} << 10;
}

struct WorkTag {
    std::uint32_t first, flags, origin;
};
constexpr WorkTag read_work_tag(std::uint64_t tag) {
    return {static_cast<std::uint32_t>(tag & 1023), static_cast<std::uint32_t>(tag >> 10),
            static_cast<std::uint32_t>(tag >> 42 & 0xfffff)};
}

/// Of one origin.
struct WorkShift {
    std::uint64_t from_model = 0; ///< How far this block's addresses lie from those of the expected steps.
    std::int64_t to_storage = 0;
};

/// What a group leaves when it returns at a barrier.
struct BarrierArrival {
    LaneMask lanes = 0, votes = 0;
    LaneMask elsewhere = 0; ///< Its other lanes that have something left to do; the rest have exited.
    std::uint32_t site = 0;
};

/// The ThreadContext is lane 0's.
struct GroupContext {
    ThreadContext first;
    LaneMask lanes = 0;
    /// For each guard slot the lanes turned away, then for each step those that entered, then for each slot those that
    /// passed.
    LaneMask* masks = nullptr;
    record::GuardSpan* spans = nullptr;
    AccessWindow* windows = nullptr; ///< For each origin, one for reads and one for writes.
    LaneValues* scratch = nullptr;
    const AccessStep** expected_step = nullptr; ///< An access that equals it needs no check, and moves it on.
    const AccessStep** expected_work = nullptr; ///< The same for work, once its address is shifted.
    const WorkShift* shifts = nullptr;
    BarrierArrival arrival;
    alignas(64) std::array<LaneWords, 3> index{};
};

/// Runs a group from its point, until it waits at a barrier or ends.
using GroupFunction = void (*)(GroupContext*, const std::uint8_t* arguments);

enum class LaneAtomic : std::uint8_t {
    Exchange,
    Add,
    Subtract,
    And,
    Or,
    Xor,
    Max,
    Min,
    UnsignedMax,
    UnsignedMin,
    AddFloat,
    Increment,
    Decrement
};

/// Each takes the GroupContext first. `flags` are those of hooks.h, with these bits as well.
namespace group_hooks {
inline constexpr std::uint32_t same_address = 1 << 20; ///< All lanes of a row use one address, not consecutive ones.
inline constexpr std::uint32_t is_atomic = 1 << 21;
inline constexpr std::uint32_t operation_shift = 28; ///< A LaneAtomic.
/// The lanes' origins are in `words`, and their bases in `bases`.
inline constexpr std::uint32_t mixed_origins = 1 << 27;

/// `ptr (i32 origin, i64 base, i64 address, i64 site << 32 | flags, i64 mask, i64 gap)`: checks and records an access
/// by lane 0's address. Returns where lane 0's bytes are, or null if `each` must look at it lane by lane.
inline constexpr const char* whole = "__gl_whole";
/// The same, for an access that is work. Each has a twin for an address that may have a gap.
inline constexpr std::array read_run{"__gl_read_run", "__gl_read_runs"};
inline constexpr std::array read_one{"__gl_read_one", "__gl_read_ones"}; ///< For `same_address`.
inline constexpr std::array write_run{"__gl_write_run", "__gl_write_runs"};
/// `void (i32 site, i32 origin, i64 base, i64 base_stride, i32 flags, i64 mask)`: checks, records and performs an
/// access at `addresses`, with `values`. A range has its lengths in `values`, and is not performed: `addresses` gets
/// its places.
inline constexpr const char* each = "__gl_each";

/// `i32 ()`: the fuel has run out. Returns 1 if the group is to end at once.
inline constexpr const char* poll = "__gl_group_poll";
/// `i32 (i32 operation)`: what the barrier just passed returns.
inline constexpr const char* vote = "__gl_group_vote";
/// `void (i32 site, i32 flags, i64 mask, i64 elsewhere)`: `flags` has the WarpOperation. The masks, lanes and clamps
/// are in `operands`, the values in `words`, and the results go to `values`.
inline constexpr const char* warp = "__gl_group_warp";
inline constexpr std::uint32_t wide_values = 1 << 8;   ///< They have 64 bits, and are in `addresses`.
inline constexpr std::uint32_t same_operands = 1 << 9; ///< In all lanes.
/// `void (i32 site, i64 mask, i64 argument_bytes)`: formats in `addresses`, arguments in `bases`, results in `words`.
inline constexpr const char* print = "__gl_group_print";
/// `void (i32 site, i64 mask, ptr condition, ptr file, i32 line, ptr function)`: those lanes end.
inline constexpr const char* fail = "__gl_group_fail";
} // namespace group_hooks

} // namespace gridlens::cpu
