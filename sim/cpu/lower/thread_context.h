// What generated code sees of a simulated thread, and the calls that stand in for a GPU's own instructions.
#pragma once

#include "sim/device/hooks.h"
#include "sim/record/gatherer_forward.h"
#include "sim/trace/dim3.h"

#include <limits>

namespace gridlens::cpu {

struct BlockContext {
    Dim3 index, size, grid;
    std::uint8_t* shared = nullptr;
    /// Two for each origin: a variable's address, and how far from that its bytes are.
    const std::uint64_t* addresses = nullptr;
    record::WarpGatherer* costs = nullptr; ///< Null unless the run counts them.
    /// For a replay, by origin: how far from an address its bytes are, or `no_shortcut` to call the access's hook.
    const std::int64_t* shortcuts = nullptr;
};

inline constexpr std::int64_t no_shortcut = std::numeric_limits<std::int64_t>::min();

struct ThreadContext {
    Dim3 index;
    std::uint32_t flat = 0;
    std::int32_t fuel = 0; ///< Loop passes left until the next `poll`.
    std::uint32_t* steps = nullptr;
    BlockContext* block_context = nullptr;
    // For a function that split_at_barriers.h made.
    std::uint8_t* frame = nullptr; ///< Its local variables, and what it keeps while it waits.
    std::uint32_t point = 0;       ///< Where it goes on after the barrier; 0 if it is at none.
};

inline constexpr std::size_t frame_alignment = 128;

/// Places rise through a function's code. Those between two accesses are for the ends of loops.
constexpr std::uint64_t place_of_access(std::uint32_t site) {
    return (std::uint64_t{site} + 1) << 32;
}

/// Each takes the ThreadContext first, as those of hooks.h do.
namespace cpu_hooks {
inline constexpr const char* barrier = "__gl_barrier"; ///< `i32 (i32 site, i32 operation, i32 predicate)`
/// The halves of `barrier`, for a function that returns between them.
inline constexpr const char* arrive = "__gl_arrive"; ///< `void (i32 site, i32 predicate)`
inline constexpr const char* vote = "__gl_vote";     ///< `i32 (i32 operation)`
/// `i64 (i32 site, i32 operation, i32 mask, i64 value, i32 lane, i32 clamp)`
inline constexpr const char* warp = "__gl_warp";
inline constexpr const char* fence = "__gl_fence";   ///< `void (i32 site, i32 block_only)`
inline constexpr const char* printf = "__gl_printf"; ///< `i32 (i32 site, ptr format, ptr arguments)`
inline constexpr const char* fail = "__gl_fail";     ///< `void (i32 site, ptr text, ptr file, i32 line, ptr function)`
inline constexpr const char* allocate = "__gl_allocate"; ///< `ptr (i32 site, i64 bytes)`
inline constexpr const char* release = "__gl_release";   ///< `void (i32 site, ptr)`
inline constexpr const char* clock = "__gl_clock";       ///< `i64 ()`
inline constexpr const char* space = "__gl_space";       ///< `i32 (ptr)`: its Space.
inline constexpr const char* poll = "__gl_poll";         ///< `void (i64 place)`: the fuel has run out.
inline constexpr const char* enter = "__gl_enter";       ///< `void ()`: a function that may recurse is entered.
inline constexpr const char* callee = "__gl_callee";     ///< `void (ptr)`: it is about to be called.
} // namespace cpu_hooks

} // namespace gridlens::cpu
