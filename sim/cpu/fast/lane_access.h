// An access by some lanes of a group, at evenly spaced places.
#pragma once

#include "sim/cpu/check/shadow.h"
#include "sim/cpu/vectorise/group_context.h"
#include "sim/device/footprint.h"

#include <bit>

namespace gridlens::cpu {

template <class Mask>
[[gnu::always_inline]] inline void for_each_lane(Mask lanes, auto visit) {
    for (; lanes != 0; lanes &= lanes - 1) visit(std::countr_zero(lanes));
}

/// Those of the lanes that pass the test.
template <class Mask>
[[gnu::always_inline]] inline Mask lanes_that(Mask lanes, auto test) {
    Mask found = 0;
    for (; lanes != 0; lanes &= lanes - 1) found |= test(std::countr_zero(lanes)) ? lanes & -lanes : 0;
    return found;
}

inline int last_lane(LaneMask lanes) {
    return static_cast<int>(std::bit_width(lanes)) - 1;
}
inline bool is_one_lane(LaneMask lanes) {
    return (lanes & (lanes - 1)) == 0;
}
/// Whether no lane is missing between the first and the last.
inline bool are_neighbours(LaneMask lanes) {
    return (lanes & (lanes + (lanes & -lanes))) == 0;
}

/// Lane N accesses `size` bytes at `offset + N * stride`.
struct LaneAccess {
    Shadow::Kind kind = Shadow::Reads;
    std::uint32_t first = 0; ///< The flat number of the thread in lane 0.
    LaneMask lanes = 0;
    std::uint64_t offset = 0;
    std::int64_t stride = 0;
    std::uint64_t size = 0;

    std::uint64_t offset_of(int lane) const { return offset + static_cast<std::uint64_t>(lane * stride); }
    std::uint64_t begin() const { return offset_of(stride >= 0 ? std::countr_zero(lanes) : last_lane(lanes)); }
    std::uint64_t end() const { return offset_of(stride > 0 ? last_lane(lanes) : std::countr_zero(lanes)) + size; }
    bool is_contiguous() const { return static_cast<std::uint64_t>(stride) == size; }
    /// Whether every byte from `begin` to `end` is accessed.
    bool has_no_gaps() const { return stride == 0 || (is_contiguous() && are_neighbours(lanes)); }
    void add_to(ReadSample& sample) const { sample.add(begin(), has_no_gaps() ? end() - begin() : size); }
};

/// For the arguments of group_hooks::whole.
inline LaneAccess whole_access(std::uint32_t flags, std::uint32_t first, LaneMask lanes, std::uint64_t offset) {
    const std::uint32_t size = hooks::access::size(flags);
    return {(flags & hooks::access::writes) != 0 ? Shadow::Writes : Shadow::Reads,
            first,
            lanes,
            offset,
            (flags & group_hooks::same_address) != 0 ? 0 : size,
            size};
}

/// Calls `visit` with each row's lanes, if it has any, and its number.
[[gnu::always_inline]] inline void for_each_row(GroupShape shape, LaneMask lanes, auto visit) {
    for (std::uint32_t row = 0; row < shape.rows; ++row) {
        if (const LaneMask in_row = lanes & shape.first_row() << row * shape.columns) visit(in_row, row);
    }
}

/// Splits an access with a gap between its rows into some with none.
[[gnu::always_inline]] inline void for_each_piece(GroupShape shape, const LaneAccess& access, std::int64_t gap,
                                                  auto visit) {
    for_each_row(
        gap == 0 ? GroupShape{most_lanes} : shape, access.lanes,
        [&](LaneMask lanes, std::int64_t row) __attribute__((always_inline)) {
            visit(LaneAccess{access.kind, access.first, lanes, access.offset + row * gap, access.stride, access.size});
        });
}

} // namespace gridlens::cpu
