// The calls that instrumented device code makes. Each device implements them.
//
// Every hook, and every function that the module defines, takes a `ptr context` first: the device's own state for
// the running thread. It is left out below. Built-in variables, barriers, warp operations, fences, vprintf,
// __assertfail, malloc and free stay as Clang made them: see sim/compile/device_operations.h.
#pragma once

#include <cstdint>

namespace gridlens {

enum class BarrierOperation : std::uint8_t { Wait, Count, All, Any };
enum class WarpOperation : std::uint8_t {
    Sync,
    Index,
    Up,
    Down,
    Butterfly,
    Ballot,
    All,
    Any,
    Uniform,
    MatchAny,
    MatchAll,
    ActiveMask
};

} // namespace gridlens

namespace gridlens::hooks {

inline constexpr const char* prefix = "__gl_";

/// `ptr (i32 site, i32 origin, ptr base, ptr address, i32 flags)`, and for a write `i64 value` after these.
/// Returns where to perform the access: for an invalid one, at least `largest_access` aligned bytes of zeroed scratch.
/// `base` is where a Local, ReadOnly, Shared or DynamicShared origin starts; else null.
inline constexpr const char* read = "__gl_read";
inline constexpr const char* write = "__gl_write";
inline constexpr const char* atomic = "__gl_atomic";
/// `void (ptr performed_at)`: follows an atomic operation or a `range` write (null if invalid), so that a story can
/// show what it left.
inline constexpr const char* after_atomic = "__gl_after_atomic";
/// `ptr (i32 site, i32 origin, ptr base, ptr address, i32 flags, i64 bytes)`, for memcpy and memset. Null if invalid.
inline constexpr const char* range = "__gl_range";
/// `i32 (ptr)`: an origin number of the device's choice, past the plan's, for a pointer that was loaded or returned.
inline constexpr const char* resolve = "__gl_resolve";

/// `i32 (i32 site, i32 flags, i32 outcome, i64 left, i64 right)`: returns the outcome to act on.
inline constexpr const char* guard = "__gl_guard";
/// `void (i32 site, i32 outcome, i64 left, i64 right)`: any other comparison. For stories only.
inline constexpr const char* compare = "__gl_compare";
/// `void (i32 site, i64 value)`. For stories only.
inline constexpr const char* assign = "__gl_assign";
/// `void (i32 site)`: stands directly before a barrier, warp operation, fence, malloc, free, trap or __assertfail.
inline constexpr const char* mark = "__gl_mark";
/// `void (i32 site)`: stands directly before vprintf, which is work.
inline constexpr const char* print = "__gl_print";
/// `void (i32 step)`: the thread enters that entry of KernelPlan::steps.
inline constexpr const char* step = "__gl_step";

inline constexpr std::uint32_t largest_access = 128;

/// The bits of an access's `flags`.
namespace access {
inline constexpr std::uint32_t size_mask = 0xff;
inline constexpr std::uint32_t alignment_shift = 8;   ///< The next 8 bits hold the alignment minus 1.
inline constexpr std::uint32_t by_position = 1 << 16; ///< The address depends on the thread's position.
inline constexpr std::uint32_t is_volatile = 1 << 17;
inline constexpr std::uint32_t writes = 1 << 18;      ///< For `range`.
inline constexpr std::uint32_t result_used = 1 << 19; ///< For `atomic`.
inline constexpr std::uint32_t block_scope = 1 << 22; ///< For `atomic`: it is atomic only within the block.

constexpr std::uint32_t size(std::uint32_t flags) {
    return flags & size_mask;
}
constexpr std::uint32_t alignment_mask(std::uint32_t flags) {
    return flags >> alignment_shift & 0xff;
}
} // namespace access

/// The bits of a guard's `flags`.
namespace test {
inline constexpr std::uint32_t slot_mask = 63;
inline constexpr std::uint32_t stops_if_true = 1 << 8;
inline constexpr std::uint32_t ends_loop = 1 << 9; ///< Turning away a thread that passed before skips nothing.
inline constexpr std::uint32_t index_on_right = 1 << 10;
} // namespace test

} // namespace gridlens::hooks
