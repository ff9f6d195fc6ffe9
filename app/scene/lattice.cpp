#include "app/scene/lattice.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr double largest_pitch = 128, reading_pitch = 52, narrowest_band = 3;

double as_double(std::uint64_t number) {
    return static_cast<double>(number);
}

std::uint64_t index_at(double position, double pitch, std::uint64_t count) {
    return position <= 0 ? 0 : static_cast<std::uint64_t>(std::min(position / pitch, as_double(count - 1)));
}

double slice_pitch(const Axis& axis) {
    return axis.slice_lead + as_double(axis.tiles) * (axis.tile_size() + axis.tile_gap) + axis.slice_gap;
}

/// One direction of a viewport.
struct Ruler {
    const Axis& axis;
    double start, length, hidden, pitch;

    Ruler(const Viewport& view, bool vertical)
        : axis(vertical ? view.y : view.x), start(vertical ? view.area.y : view.area.x),
          length(vertical ? view.area.h : view.area.w),
          hidden((vertical ? view.camera.y : view.camera.x) * axis.size()), pitch(view.pitch()) {}

    float to_screen(double position) const { return static_cast<float>(start + (position - hidden) * pitch); }
    double from_screen(double place) const { return hidden + (place - start) / pitch; }
    std::uint64_t first_tile() const { return axis.tile_near(hidden); }
    std::uint64_t last_tile() const { return axis.tile_near(from_screen(start + length)); }
};

/// The whole always covers the box that it fills at zoom 1.
Camera bounded(Camera camera) {
    const double most = 1 - 1 / camera.zoom;
    return {camera.zoom, std::clamp(camera.x, 0.0, most), std::clamp(camera.y, 0.0, most)};
}

float cell_gap(double pitch) {
    return pitch < 6 ? 0 : static_cast<float>(std::clamp(pitch * 0.08, 1.0, 5.0));
}

} // namespace

double Axis::cell_offset(std::uint64_t cell) const {
    return lead + as_double(cell) + as_double(cell / group) * group_gap;
}

double Axis::tile_start(std::uint64_t tile) const {
    return as_double(tile / tiles) * slice_pitch(*this) + slice_lead +
           as_double(tile % tiles) * (tile_size() + tile_gap);
}

std::uint64_t Axis::tile_near(double position) const {
    const std::uint64_t slice = index_at(position, slice_pitch(*this), slices);
    return slice * tiles + index_at(position - tile_start(slice * tiles), tile_size() + tile_gap, tiles);
}

std::uint64_t Axis::cell_near(double offset) const {
    const std::uint64_t in_group = std::min(group, cells);
    const std::uint64_t first =
        index_at(offset - lead, as_double(in_group) + group_gap, (cells + in_group - 1) / in_group) * in_group;
    return first + index_at(offset - cell_offset(first), 1, std::min(in_group, cells - first));
}

Camera approach(const Camera& from, const Camera& to, double share) {
    const double zoom = from.zoom * std::pow(to.zoom / from.zoom, share);
    const bool zooms = std::abs(std::log(to.zoom / from.zoom)) > 1e-6;
    const double way = zooms ? (1 / zoom - 1 / from.zoom) / (1 / to.zoom - 1 / from.zoom) : share;
    const Camera next{zoom, from.x + (to.x - from.x) * way, from.y + (to.y - from.y) * way};
    const double left = std::abs(std::log(to.zoom / zoom)) + (std::abs(to.x - next.x) + std::abs(to.y - next.y)) * zoom;
    return left < 0.004 ? to : next;
}

Rect Viewport::box(double left, double top, double width, double height) const {
    return {Ruler(*this, false).to_screen(left), Ruler(*this, true).to_screen(top), static_cast<float>(width * pitch()),
            static_cast<float>(height * pitch())};
}

Rect Viewport::tile_box(std::uint64_t tile_x, std::uint64_t tile_y) const {
    return box(x.tile_start(tile_x), y.tile_start(tile_y), x.tile_size(), y.tile_size());
}

Rect Viewport::cell_box(const Spot& spot) const {
    return box(x.tile_start(spot.tile_x) + x.cell_offset(spot.cell_x),
               y.tile_start(spot.tile_y) + y.cell_offset(spot.cell_y), 1, 1)
        .grown(-cell_gap(pitch()) / 2);
}

Spot Viewport::spot_near(Point point) const {
    const double across = Ruler(*this, false).from_screen(point.x), down = Ruler(*this, true).from_screen(point.y);
    Spot spot{x.tile_near(across), y.tile_near(down)};
    spot.cell_x = x.cell_near(across - x.tile_start(spot.tile_x));
    spot.cell_y = y.cell_near(down - y.tile_start(spot.tile_y));
    return spot;
}

std::optional<Spot> Viewport::spot_at(Point point) const {
    const Spot spot = spot_near(point);
    if (!area.contains(point) || !cell_box(spot).grown(3).contains(point)) return {};
    return spot;
}

std::vector<Band> Viewport::cell_bands(bool vertical) const {
    const Ruler ruler(*this, vertical);
    const float gap = cell_gap(pitch()) / 2;
    std::vector<Band> bands;
    for (std::uint64_t tile = ruler.first_tile(), last = ruler.last_tile(); tile <= last; ++tile) {
        const double start = ruler.axis.tile_start(tile);
        const std::uint64_t end = ruler.axis.cell_near(ruler.from_screen(ruler.start + ruler.length) - start);
        for (std::uint64_t cell = ruler.axis.cell_near(ruler.hidden - start); cell <= end; ++cell) {
            const double position = start + ruler.axis.cell_offset(cell);
            bands.push_back({tile, cell, {ruler.to_screen(position) + gap, ruler.to_screen(position + 1) - gap}});
        }
    }
    return bands;
}

unsigned Viewport::tile_level(bool vertical) const {
    const Axis& axis = vertical ? y : x;
    const double width = (axis.tile_size() + axis.tile_gap) * pitch();
    return static_cast<unsigned>(std::clamp(std::ceil(std::log2(narrowest_band / width)), 0.0, 62.0));
}

std::vector<Band> Viewport::tile_bands(bool vertical, unsigned level) const {
    const Ruler ruler(*this, vertical);
    const Axis& axis = ruler.axis;
    std::vector<Band> bands;
    for (std::uint64_t band = ruler.first_tile() >> level, last = ruler.last_tile() >> level; band <= last; ++band) {
        const std::uint64_t first = band << level, end = std::min((band + 1) << level, axis.tile_count());
        const float from = ruler.to_screen(axis.tile_start(first));
        const float to = ruler.to_screen(axis.tile_start(end - 1) + axis.tile_size() + axis.tile_gap);
        const float gap = level == 0 && to - from > 6 ? std::max(1.0F, static_cast<float>(axis.tile_gap * pitch())) : 0;
        bands.push_back({first, 0, {from, std::max(to - gap, end == axis.tile_count() ? from + 2 : from)}});
    }
    return bands;
}

Camera Viewport::zoomed(Point about, double factor) const {
    const double zoom = std::clamp(camera.zoom * factor, 1.0, std::max(1.0, largest_pitch / fit));
    const double change = (1 / camera.zoom - 1 / zoom) / fit;
    return bounded(
        {zoom, camera.x + (about.x - area.x) * change / x.size(), camera.y + (about.y - area.y) * change / y.size()});
}

Camera Viewport::panned(Point by) const {
    return bounded({camera.zoom, camera.x - by.x / pitch() / x.size(), camera.y - by.y / pitch() / y.size()});
}

Camera Viewport::showing(const Spot& spot) const {
    if (pitch() >= reading_pitch / 2 && cell_box(spot).within(area).w > pitch() / 2 &&
        cell_box(spot).within(area).h > pitch() / 2) {
        return camera;
    }
    const double close = std::max(pitch(), reading_pitch);
    const double across = x.tile_start(spot.tile_x) + x.cell_offset(spot.cell_x) + 0.5 - area.w / 2 / close;
    const double down = y.tile_start(spot.tile_y) + y.cell_offset(spot.cell_y) + 0.5 - area.h / 2 / close;
    return bounded({close / fit, across / x.size(), down / y.size()});
}

std::vector<Span> spans_of(const std::vector<Band>& bands) {
    std::vector<Span> spans;
    spans.reserve(bands.size());
    for (const Band& band : bands) spans.push_back(band.span);
    return spans;
}

} // namespace gridlens::view
