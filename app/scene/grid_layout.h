// Lays a launch out on a lattice: a tile is a block, and a cell a thread.
// 1-D grids and blocks wrap to suit the room; others keep their shape, with z as slices.
#pragma once

#include "app/scene/lattice.h"
#include "sim/trace/launch.h"

namespace gridlens::view {

struct GridLayout {
    Dim3 grid, block;
    Axis x, y;
    double fit = 1;         ///< Layout units to a thread when all is in view.
    bool has_cards = false; ///< There is room for a frame and a heading for each block.
    /// In a grid with depth, each slice shows one threadIdx.z; in a flat one, a block's layers lie side by side.
    std::uint32_t slices_per_block = 1;

    Viewport viewport(Rect area, const Camera& camera) const { return {x, y, area, fit, camera}; }
    float height() const { return static_cast<float>(y.size() * fit); }

    std::uint64_t slice_at(std::uint64_t tile_x, std::uint64_t tile_y) const;
    /// Empty in the unused end of a wrapped row.
    std::optional<std::uint64_t> block_at(std::uint64_t tile_x, std::uint64_t tile_y) const;
    std::optional<ThreadId> thread_at(const Spot& spot) const;
    Spot spot_of(ThreadId id) const;
};

/// No size may be 0.
GridLayout lay_out_grid(Dim3 grid, Dim3 block, float width, float height);

} // namespace gridlens::view
