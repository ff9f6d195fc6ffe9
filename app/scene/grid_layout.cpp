#include "app/scene/grid_layout.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr double largest_fit = 84, smallest_card_pitch = 8;
constexpr std::uint64_t most_cards = 64;

bool is_row(Dim3 size) {
    return size.y == 1 && size.z == 1;
}

/// Layers of a single row would make a long thin line if they lay side by side, so they become the block's rows.
bool stacks_layers(Dim3 grid, Dim3 block) {
    return grid.z == 1 && block.y == 1 && block.z > 1 && block.count() > warp_size;
}

std::uint64_t divide_up(std::uint64_t count, std::uint64_t by) {
    return (count + by - 1) / by;
}

std::uint64_t slice_count(const GridLayout& layout) {
    return std::uint64_t{layout.grid.z} * layout.slices_per_block;
}

double fit_of(const GridLayout& layout, float width, float height) {
    return std::min({width / layout.x.size(), height / layout.y.size(), largest_fit});
}

void wrap_threads(GridLayout& layout, std::uint64_t columns) {
    layout.x.cells = columns;
    layout.y.cells = divide_up(layout.block.x, columns);
    if (layout.block.x > warp_size && warp_size % columns == 0) layout.y.group = warp_size / columns;
}

/// Wraps the slices if there are several, else the blocks of a 1-D grid.
void wrap_tiles(GridLayout& layout, std::uint64_t columns) {
    if (slice_count(layout) > 1) {
        layout.x.slices = columns;
        layout.y.slices = divide_up(slice_count(layout), columns);
    } else if (is_row(layout.grid)) {
        layout.x.tiles = columns;
        layout.y.tiles = divide_up(layout.grid.x, columns);
    }
}

std::uint64_t wrapped_count(const GridLayout& layout) {
    return slice_count(layout) > 1 ? slice_count(layout) : is_row(layout.grid) ? layout.grid.x : 1;
}

/// Margins are in layout units whatever the pitch, so that headings always fit.
void frame_cards(GridLayout& layout, double pitch) {
    const double heading = is_row(layout.grid) ? (pitch > 60 ? 116 : 76) : layout.grid.z == 1 ? 104 : 124;
    const double margin = pitch > 40 ? 9 : 6;
    layout.x.group_gap = 12 / pitch;
    layout.y.group_gap = std::min(7 / pitch, 0.3);
    layout.x.lead = layout.x.trail = 0;
    layout.x.lead = layout.x.trail = std::max(margin / pitch, (heading / pitch - layout.x.tile_size()) / 2);
    layout.y.lead = (pitch > 40 ? 36 : 27) / pitch;
    layout.y.trail = (margin + (layout.x.group < layout.x.cells ? 20 : 0)) / pitch;
    layout.x.tile_gap = layout.y.tile_gap = (margin + 2) / pitch;
    layout.x.slice_gap = 18 / pitch;
    layout.y.slice_lead = slice_count(layout) > 1 ? 22 / pitch : 0;
    layout.fit = pitch;
    layout.has_cards = true;
}

/// The choices of row length for a block, the likeliest first.
std::vector<std::uint64_t> thread_columns(Dim3 grid, Dim3 block) {
    if (!is_row(block) || !is_row(grid)) return {0};
    std::vector<std::uint64_t> choices;
    if (block.x <= warp_size) choices.push_back(block.x);
    for (const std::uint64_t columns : {32U, 16U, 8U, 4U}) {
        if (columns < block.x && block.x <= columns * columns * 2 && (columns >= 16 || block.x < 64) &&
            (block.x % columns == 0 || block.x > 12)) {
            choices.push_back(columns);
        }
    }
    if (choices.empty()) choices.push_back(warp_size);
    return choices;
}

/// With the largest threads that fit, if any do.
std::optional<GridLayout> framed(GridLayout layout, float width, float height) {
    for (int step = 0; largest_fit - step >= smallest_card_pitch; ++step) {
        frame_cards(layout, largest_fit - step);
        if (fit_of(layout, width, height) >= layout.fit) return layout;
    }
    return {};
}

/// Large threads are good, and so are blocks in one row, and threads in one row, since they read in order.
std::optional<GridLayout> with_cards(const GridLayout& plain, float width, float height) {
    if (plain.grid.count() > most_cards / plain.slices_per_block) return {};
    std::optional<GridLayout> best;
    double best_score = 0;
    for (std::uint64_t rows = 1; rows <= std::min<std::uint64_t>(wrapped_count(plain), 16); ++rows) {
        for (const std::uint64_t row : thread_columns(plain.grid, plain.block)) {
            GridLayout layout = plain;
            if (row > 0) wrap_threads(layout, row);
            wrap_tiles(layout, divide_up(wrapped_count(plain), rows));
            const std::optional<GridLayout> fitted = framed(layout, width, height);
            const double score =
                fitted ? std::min(fitted->fit, 64.0) * (rows > 1 ? 0.7 : 1) * (layout.y.cells > 1 ? 0.8 : 1) : 0;
            if (score <= best_score) continue;
            best = fitted;
            best_score = score;
        }
    }
    return best;
}

GridLayout packed(GridLayout layout, float width, float height) {
    layout.x.group_gap = 0.3;
    layout.y.group_gap = 0.12;
    layout.x.tile_gap = layout.y.tile_gap = layout.block.count() == 1 ? 0.1 : 0.5;
    if (slice_count(layout) > 1) {
        const double side = std::max(layout.x.size(), layout.y.size());
        layout.x.slice_gap = side * 0.1;
        layout.y.slice_lead = side * 0.2;
    }
    const std::uint64_t count = wrapped_count(layout);
    wrap_tiles(layout, 1);
    const double ideal = std::sqrt(layout.y.size() / layout.x.size() * width / height);
    const auto nearest = static_cast<std::uint64_t>(std::clamp(ideal, 1.0, static_cast<double>(count)));
    GridLayout best;
    best.fit = 0;
    for (std::uint64_t columns = std::min(count, nearest + 8); columns > 0 && columns + 3 > nearest; --columns) {
        wrap_tiles(layout, columns);
        layout.fit = fit_of(layout, width, height);
        if (layout.fit > best.fit) best = layout;
    }
    return best;
}

} // namespace

GridLayout lay_out_grid(Dim3 grid, Dim3 block, float width, float height) {
    width = std::max(width, 20.0F);
    height = std::max(height, 20.0F);
    GridLayout plain{.grid = grid, .block = block, .slices_per_block = grid.z > 1 ? block.z : 1};
    plain.x = {.tiles = grid.x, .cells = std::uint64_t{block.x} * block.z / plain.slices_per_block};
    plain.y = {.tiles = grid.y, .cells = block.y};
    if (stacks_layers(grid, block)) {
        plain.x.cells = block.x;
        plain.y.cells = block.z;
    }
    if (plain.x.cells > block.x) plain.x.group = block.x;
    if (const std::optional<GridLayout> cards = with_cards(plain, width, height)) return *cards;

    // Among many blocks a square one reads best; among few, whatever gives the largest threads.
    std::optional<GridLayout> best;
    double best_score = 0;
    for (const std::uint64_t row : thread_columns(grid, block)) {
        GridLayout layout = plain;
        if (row > 0) wrap_threads(layout, row);
        const double shape = static_cast<double>(layout.x.cells) / static_cast<double>(layout.y.cells);
        layout = packed(layout, width, height);
        const double score = layout.fit / (1 + 0.1 * std::abs(std::log2(shape / 1.1)));
        if (best && score <= best_score) continue;
        best = layout;
        best_score = score;
    }
    return *best;
}

std::uint64_t GridLayout::slice_at(std::uint64_t tile_x, std::uint64_t tile_y) const {
    return x.slices * y.slices == 1 ? 0 : tile_y / y.tiles * x.slices + tile_x / x.tiles;
}

std::optional<std::uint64_t> GridLayout::block_at(std::uint64_t tile_x, std::uint64_t tile_y) const {
    std::uint64_t number = tile_y * x.tiles + tile_x;
    if (grid.z > 1) {
        number =
            (slice_at(tile_x, tile_y) / slices_per_block * y.tiles + tile_y % y.tiles) * x.tiles + tile_x % x.tiles;
    }
    return number < grid.count() ? std::optional(number) : std::nullopt;
}

std::optional<ThreadId> GridLayout::thread_at(const Spot& spot) const {
    const std::optional<std::uint64_t> number = block_at(spot.tile_x, spot.tile_y);
    std::uint64_t thread = spot.cell_y * x.cells + spot.cell_x;
    if (block.z > 1 && !stacks_layers(grid, block)) {
        const std::uint64_t layer = spot.cell_x / block.x + slice_at(spot.tile_x, spot.tile_y) % slices_per_block;
        thread = (layer * block.y + spot.cell_y) * block.x + spot.cell_x % block.x;
    }
    if (!number || thread >= block.count()) return {};
    return ThreadId{*number, static_cast<std::uint32_t>(thread)};
}

Spot GridLayout::spot_of(ThreadId id) const {
    const Dim3 thread = block.unflatten(id.thread);
    const std::uint64_t per_slice = x.tiles * y.tiles, in_slice = id.block % per_slice;
    const std::uint64_t slice = id.block / per_slice * slices_per_block + thread.z % slices_per_block;
    Spot spot{slice % x.slices * x.tiles + in_slice % x.tiles, slice / x.slices * y.tiles + in_slice / x.tiles,
              id.thread % x.cells, id.thread / x.cells};
    if (block.z > 1 && !stacks_layers(grid, block)) {
        spot.cell_x = thread.x + std::uint64_t{thread.z} / slices_per_block * block.x;
        spot.cell_y = thread.y;
    }
    return spot;
}

} // namespace gridlens::view
