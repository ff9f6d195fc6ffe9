// What vectorised code sees of a group: consecutive threads of a block that run in step, one in each lane.
#pragma once

#include "sim/cpu/lower/thread_context.h"
#include "sim/record/guard_span.h"

#include <array>

namespace gridlens::cpu {

inline constexpr std::uint32_t most_lanes = 64;
using LaneMask = std::uint64_t;

/// Where an origin may be accessed without a call: `size` bytes from `begin`, or from the access's base.
struct AccessWindow {
    std::uint64_t begin = 0, size = 0;
    std::int64_t to_storage = 0;
};

/// An argument to, or a result of, a hook: one value for each lane, packed at the value's own size.
struct LaneValues {
    alignas(64) std::array<std::uint64_t, most_lanes> addresses;
    alignas(64) std::array<std::uint8_t, 8 * most_lanes> values;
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
    alignas(64) std::array<std::array<std::uint32_t, most_lanes>, 3> index{};
};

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
inline constexpr std::uint32_t same_address = 1 << 20; ///< All lanes use one address, not consecutive ones.
inline constexpr std::uint32_t is_atomic = 1 << 21;
inline constexpr std::uint32_t operation_shift = 24; ///< A LaneAtomic.

/// `ptr (i32 origin, i64 base, i64 address, i32 flags, i64 mask, i32 site)`: checks and records an access by lane 0's
/// address. Returns where lane 0's bytes are, or null if `each` must look at it lane by lane.
inline constexpr const char* whole = "__gl_whole";
/// `void (i32 site, i32 origin, i64 base, i64 base_stride, i32 flags, i64 mask)`: checks, records and performs it in
/// `scratch`.
inline constexpr const char* each = "__gl_each";
/// `i32 (i32 site, i32 operation, i64 mask, i64 votes)`
inline constexpr const char* barrier = "__gl_group_barrier";
} // namespace group_hooks

} // namespace gridlens::cpu
