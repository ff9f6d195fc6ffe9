#include "app/scene/stage_map.h"

namespace gridlens::view {

Rect BufferPlace::element_box(std::int64_t element) const {
    if (element < first || element >= end) return {};
    const Rect area = viewport.area;
    if (!is_matrix) return {area.x + static_cast<float>(element - first) * cell_width, area.y, cell_width - 2, area.h};
    const auto flat = static_cast<std::uint64_t>(element);
    const Rect box = viewport.cell_box({flat % viewport.x.tiles, flat / viewport.x.tiles});
    return area.contains(box.centre()) ? box : Rect{};
}

std::optional<std::int64_t> BufferPlace::element_at(Point point) const {
    if (!viewport.area.contains(point)) return {};
    std::int64_t element = end;
    if (!is_matrix) {
        element = first + static_cast<std::int64_t>((point.x - viewport.area.x) / cell_width);
    } else if (const std::optional<Spot> spot = viewport.spot_at(point)) {
        element = static_cast<std::int64_t>(spot->tile_y * viewport.x.tiles + spot->tile_x);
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
