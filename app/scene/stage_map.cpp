#include "app/scene/stage_map.h"

namespace gridlens::view {

std::uint64_t BufferPlace::element_of_tile(std::uint64_t tile_x, std::uint64_t tile_y) const {
    const Axis &x = viewport.x, &y = viewport.y;
    const std::uint64_t slice = tile_y / y.tiles * x.slices + tile_x / x.tiles;
    return ((slice * y.tiles + tile_y % y.tiles) * x.tiles + tile_x % x.tiles) * channels;
}

Rect BufferPlace::channel_box(const Spot& spot, std::uint64_t channel) const {
    Rect box = viewport.cell_box(spot);
    box.w /= static_cast<float>(channels);
    box.x += box.w * static_cast<float>(channel);
    return box;
}

Rect BufferPlace::element_box(std::int64_t element) const {
    if (element < first || element >= end) return {};
    const Rect area = viewport.area;
    if (!is_matrix) {
        return {area.x + static_cast<float>(element - first) * cell_width, area.y,
                cell_width >= 6 ? cell_width - 2 : cell_width, area.h};
    }
    const Axis &x = viewport.x, &y = viewport.y;
    const auto flat = static_cast<std::uint64_t>(element);
    const std::uint64_t pixel = flat / channels, row = pixel / x.tiles, slice = row / y.tiles;
    const Rect box = channel_box(
        {slice % x.slices * x.tiles + pixel % x.tiles, slice / x.slices * y.tiles + row % y.tiles}, flat % channels);
    return area.contains(box.centre()) ? box : Rect{};
}

std::optional<std::int64_t> BufferPlace::element_at(Point point) const {
    if (!viewport.area.contains(point)) return {};
    std::int64_t element = end;
    if (!is_matrix) {
        element = first + static_cast<std::int64_t>((point.x - viewport.area.x) / cell_width);
    } else if (const std::optional<Spot> spot = viewport.spot_at(point)) {
        std::uint64_t channel = 0;
        while (channel + 1 < channels && point.x > channel_box(*spot, channel).right()) ++channel;
        element = static_cast<std::int64_t>(element_of_tile(spot->tile_x, spot->tile_y) + channel);
    }
    return element < end ? std::optional(element) : std::nullopt;
}

Selection StageMap::pick(Point point) const {
    for (const GridPlace& grid : grids) {
        const std::optional<Spot> spot = grid.viewport.spot_at(point);
        if (const std::optional<ThreadId> id = spot ? grid.layout.thread_at(*spot) : std::nullopt) {
            return Selection::of_thread(*id, grid.side);
        }
    }
    for (const BufferPlace& place : buffers) {
        if (!place.is_matrix && !strips.contains(point)) continue;
        if (const std::optional<std::int64_t> element = place.element_at(point)) {
            return Selection::of_element(place.name, *element, place.block, place.side);
        }
    }
    return {};
}

} // namespace gridlens::view
