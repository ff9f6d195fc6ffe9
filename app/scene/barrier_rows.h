// One block's array as a row for each barrier, with what each write was made from: a reduction or a scan, as
// textbooks draw them. All of it comes from the block's story.
#pragma once

#include "sim/trace/trace.h"

namespace gridlens::view {

struct BarrierRow {
    static constexpr std::uint16_t nobody = 0xffff;

    /// A thread read `from` in the row above, and then wrote `to` in this one.
    struct Arrow {
        std::uint32_t from = 0, to = 0;
        std::uint16_t thread = 0;
    };

    std::uint32_t phase = 0;
    bool is_start = false;              ///< What a global buffer held before the launch.
    Bytes values;                       ///< Of BarrierRows::count elements.
    std::vector<bool> known, read;      ///< Its value was recorded; some thread read it on the way to this row.
    std::vector<std::uint16_t> writers; ///< In this row.
    std::vector<Arrow> arrows;
    std::uint32_t lanes = 0, warps = 0; ///< Those that wrote.
};

struct BarrierRows {
    std::uint64_t first = 0, count = 0; ///< The elements that the block touched. Rows count from `first`.
    std::vector<BarrierRow> rows;
};

/// No rows unless, in several steps, the block makes elements of the array from others of it.
BarrierRows barrier_rows(const Program& program, const Launch& launch, std::uint16_t buffer, std::uint64_t block);

} // namespace gridlens::view
