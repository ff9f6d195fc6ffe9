// Where cells lie, by arithmetic alone, so that nothing costs more for a larger launch. A cell is 1 unit wide.
#pragma once

#include "app/canvas/canvas.h"

#include <optional>

namespace gridlens::view {

/// Along one direction: slices hold tiles, and tiles hold groups of cells. Tiles are numbered through all slices.
struct Axis {
    std::uint64_t slices = 1, tiles = 1, cells = 1, group = UINT64_MAX;
    double group_gap = 0, lead = 0, trail = 0, tile_gap = 0, slice_lead = 0, slice_gap = 0;

    std::uint64_t tile_count() const { return slices * tiles; }
    double cell_offset(std::uint64_t cell) const;
    double tile_size() const { return cell_offset(cells - 1) + 1 + trail; }
    double tile_start(std::uint64_t tile) const;
    double size() const { return tile_start(tile_count() - 1) + tile_size(); }

    /// The last that starts at or before the position, or the first.
    std::uint64_t tile_near(double position) const;
    std::uint64_t cell_near(double offset) const;
};

struct Spot {
    std::uint64_t tile_x = 0, tile_y = 0, cell_x = 0, cell_y = 0;
};

/// Relative to the whole, so that it outlives a change of size.
struct Camera {
    double zoom = 1;     ///< 1 fits the whole.
    double x = 0, y = 0; ///< The share of the whole that lies beyond the left and the top.
    bool operator==(const Camera&) const = default;
};

/// Moves `share` of the way, keeping still the point that the two cameras agree on.
Camera approach(const Camera& from, const Camera& to, double share);

/// Neighbouring tiles or one cell, as seen.
struct Band {
    std::uint64_t tile = 0, cell = 0;
    Span span;
};

/// A lattice as seen through a camera.
struct Viewport {
    Axis x, y;
    Rect area;
    double fit = 1; ///< Layout units to a cell at zoom 1.
    Camera camera;

    double pitch() const { return fit * camera.zoom; }
    Rect box(double left, double top, double width, double height) const;
    Rect tile_box(std::uint64_t tile_x, std::uint64_t tile_y) const;
    Rect cell_box(const Spot& spot) const;
    Spot spot_near(Point point) const;
    /// The nearest cell, if `point` is on a tile or no more than a little off it.
    std::optional<Spot> spot_at(Point point) const;

    /// Those in view, along x or y.
    std::vector<Band> cell_bands(bool vertical) const;
    /// Each holds 2^level tiles.
    std::vector<Band> tile_bands(bool vertical, unsigned level) const;
    /// The lowest level at which a band is some pixels wide.
    unsigned tile_level(bool vertical) const;

    Camera zoomed(Point about, double factor) const;
    Camera panned(Point by) const;
    /// Close enough to read the cell's number.
    Camera showing(const Spot& spot) const;
};

std::vector<Span> spans_of(const std::vector<Band>& bands);

} // namespace gridlens::view
