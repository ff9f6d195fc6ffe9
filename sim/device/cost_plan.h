// The hooks that count costs, which only the simulator has, and the table that gives their numbers a meaning.
#pragma once

#include <cstdint>
#include <vector>

namespace gridlens {

/// Each takes the context first, as those of hooks.h do. The lanes of a warp that reach a point with the same `key`
/// execute it together. The key packs the iterations of the loops around the point.
namespace count_hooks {
/// `void (i32 point, i64 key, i32 origin, ptr address)`
inline constexpr const char* thread = "__gl_count";
/// `void (i32 point, i64 key, i32 origin, i64 mask, ptr address, i64 stride)`: a group, by lane 0's address.
inline constexpr const char* strided = "__gl_count_strided";
/// `void (i32 point, i64 key, i32 origin, i64 mask, ptr addresses)`: a group, with an address for each lane.
inline constexpr const char* scattered = "__gl_count_scattered";
} // namespace count_hooks

enum class PointRole : std::uint8_t { Read, Write, Atomic, Steps, Barrier, Exit };

/// A place in a kernel where something is counted.
struct CostPoint {
    PointRole role = PointRole::Steps;
    std::uint32_t site = 0;
    std::uint32_t size = 0, pieces = 0; ///< A GPU moves a struct in pieces as wide as its alignment allows.
    std::uint32_t depth = 0;            ///< The loops around it.
    /// Its loops are not known, so a thread's visits stand for the key: in recursion, or after a jump into a loop.
    bool by_visit = false;
    std::vector<std::uint32_t> steps; ///< Those of KernelPlan::steps that a thread enters just as often.

    bool is_access() const { return role <= PointRole::Atomic; }
    /// Of the key, for each loop.
    std::uint32_t key_bits() const { return depth <= 1 ? 32 : depth < 64 ? 64 / depth : 1; }
};

struct CostPlan {
    std::vector<std::vector<CostPoint>> kernels;
};

} // namespace gridlens
