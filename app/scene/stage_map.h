// Where a painted stage put things, for picking and for the window's mouse.
#pragma once

#include "app/scene/grid_layout.h"
#include "app/scene/selection.h"

namespace gridlens::view {

struct GridPlace {
    GridLayout layout;
    Viewport viewport;
    std::size_t side = 0;

    Rect thread_box(ThreadId id) const { return viewport.cell_box(layout.spot_of(id)); }
    /// Zoomed out further, a cell is a block or a group of blocks.
    bool shows_threads() const { return viewport.pitch() >= 3; }
};

/// A row of a strip, or a matrix. Its tiles are elements or pixels, from `first`.
struct BufferPlace {
    std::string name;
    std::uint16_t buffer = no_buffer;
    std::uint64_t block = 0;
    std::size_t side = 0;
    bool is_matrix = false;
    Viewport viewport; ///< For a strip, only its area counts.
    std::int64_t first = 0, end = 0;
    float cell_width = 0;
    std::uint64_t channels = 1;         ///< The elements that share a tile, side by side.
    std::optional<std::uint32_t> phase; ///< For a row that shows its buffer at one barrier.

    bool shows(const Highlight::Elements& elements) const {
        return elements.buffer == buffer && (!phase || !elements.phase || phase == elements.phase);
    }
    /// In a matrix; at or past `end` for a tile that holds none.
    std::uint64_t element_of_tile(std::uint64_t tile_x, std::uint64_t tile_y) const;
    Rect channel_box(const Spot& spot, std::uint64_t channel) const;
    /// Empty if the element is not in view.
    Rect element_box(std::int64_t element) const;
    std::optional<std::int64_t> element_at(Point point) const;
};

/// The bar that stands for the whole of a long strip.
struct OverviewPlace {
    std::string name;
    Rect box;
    std::int64_t begin = 0, end = 0, first = 0, shown = 0;
};

/// A button that turns shared memory to another phase.
struct PhasePlace {
    Rect box;
    std::uint32_t phase = 0;
};

struct StageMap {
    std::vector<GridPlace> grids;
    std::vector<BufferPlace> buffers;
    std::vector<OverviewPlace> overviews;
    std::vector<PhasePlace> phases;
    Rect toolbar, strips;
    float most_scroll = 0;
    float bottom = 0; ///< Of the legend.

    Selection pick(Point point) const;
};

} // namespace gridlens::view
