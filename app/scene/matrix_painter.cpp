#include "app/scene/matrix_painter.h"

#include "app/scene/buffer_titles.h"
#include "sim/text/words.h"
#include "sim/trace/buffer_shape.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float column_axis_height = 15, slice_name_height = 16, largest_element = 52;

struct MatrixSides {
    std::uint64_t slices = 1, rows = 1, columns = 1, channels = 1;
};

MatrixSides matrix_sides(const Buffer& buffer) {
    std::vector<std::uint64_t> sides = sides_of(buffer);
    const auto take = [&] {
        const std::uint64_t side = sides.empty() ? 1 : std::max<std::uint64_t>(sides.back(), 1);
        if (!sides.empty()) sides.pop_back();
        return side;
    };
    MatrixSides matrix;
    if (buffer.has_channels) matrix.channels = take();
    matrix.columns = take();
    matrix.rows = take();
    while (!sides.empty()) matrix.slices *= take();
    return matrix;
}

float row_axis_width(std::uint64_t rows) {
    return 7.5F * static_cast<float>(std::to_string(rows - 1).size()) + 6;
}

/// All of a matrix's values get one size, so that they show together or not at all.
float matrix_value_size(const Canvas& canvas, const BufferPane& pane, float side) {
    const float wanted = std::clamp(side * 0.36F, std::max(11.0F, canvas.smallest_text()), 15.0F);
    const float fitting = std::max(value_font.size, canvas.smallest_text()) * (side - 2) / value_width(canvas, pane);
    return std::floor(std::min(wanted, fitting));
}

/// Numbers the columns above the matrix, or the rows to its left, anew in each slice.
void paint_axis(Canvas& canvas, const Viewport& viewport, bool vertical) {
    const Axis& axis = vertical ? viewport.y : viewport.x;
    const Rect area = viewport.area;
    const float room =
        vertical ? canvas.line_height(index_font) + 6 : canvas.width(std::to_string(axis.tiles - 1), index_font) + 12;
    const std::uint64_t step = tick_step(viewport.pitch(), room);
    const Spot first = viewport.spot_near({area.x, area.y}), last = viewport.spot_near({area.right(), area.bottom()});
    float free_from = -1e9F;
    for (std::uint64_t tile = vertical ? first.tile_y : first.tile_x; tile <= (vertical ? last.tile_y : last.tile_x);) {
        const std::uint64_t index = tile % axis.tiles;
        const Point centre = viewport.tile_box(vertical ? first.tile_x : tile, vertical ? tile : first.tile_y).centre();
        const float at = vertical ? centre.y : centre.x;
        const bool is_inside = vertical ? at >= area.y && at <= area.bottom() : at >= area.x && at <= area.right();
        if (index % step == 0 && is_inside && at >= free_from) {
            canvas.text(vertical ? Point{area.x - 5, at} : Point{at, area.y - column_axis_height / 2 - 1},
                        std::to_string(index), index_font, canvas.theme().muted,
                        vertical ? Align::Right : Align::Centre);
            free_from = at + room - 1;
        }
        const std::uint64_t to_next = std::min(step - index % step, axis.tiles - index);
        tile += axis.tiles < step ? std::max(to_next, step / axis.tiles * axis.tiles) : to_next;
    }
}

void paint_slice_titles(Canvas& canvas, const Viewport& viewport, std::uint64_t slices) {
    const auto gap = static_cast<float>(viewport.y.slice_gap * viewport.pitch());
    if (slices == 1 || slices > 4096 || gap < slice_name_height - 3) return;
    for (std::uint64_t slice = 0; slice < slices; ++slice) {
        const Rect last_row = viewport.tile_box(slice % viewport.x.slices * viewport.x.tiles,
                                                (slice / viewport.x.slices + 1) * viewport.y.tiles - 1);
        const Rect line{last_row.x, last_row.bottom(), static_cast<float>(viewport.pitch() * viewport.x.tiles), 15};
        if (line.within(viewport.area).empty()) continue;
        const std::string name = tr("slice {}", slice);
        canvas.text_in(line, canvas.width(name, index_font) <= line.w ? name : std::to_string(slice), index_font,
                       canvas.theme().muted);
    }
}

void paint_elements(Canvas& canvas, const BufferPane& pane, const BufferRow& row, const BufferPlace& place) {
    const Viewport& viewport = place.viewport;
    const unsigned level = viewport.tile_level(false);
    const std::vector<Band> columns = viewport.tile_bands(false, level), rows = viewport.tile_bands(true, level);
    const float side = viewport.cell_box({}).w / static_cast<float>(place.channels);
    const float size = side <= 15 ? 0 : matrix_value_size(canvas, pane, side);
    const bool has_values = size >= canvas.smallest_text();
    // An image stays whole until there is room to read it.
    const bool as_shapes = row.is_by_value() ? has_values : side >= 10;
    Mosaic mosaic{spans_of(columns), spans_of(rows), {}};
    for (const Band& line : rows) {
        for (const Band& column : columns) {
            const std::uint64_t first = place.element_of_tile(column.tile, line.tile);
            const std::uint64_t width =
                std::min<std::uint64_t>(1ULL << level, viewport.x.tiles - column.tile % viewport.x.tiles);
            const Range elements{first, first + width * place.channels};
            const auto differs = [&](Range range) {
                return pane.differing != nullptr && overlaps(*pane.differing, range);
            };
            if (!as_shapes) {
                mosaic.tiles.push_back(
                    tile_of(canvas.theme(), differs(elements) ? Cell{Look::Faulted} : row.pixel(elements)));
                continue;
            }
            for (std::uint64_t element = first; element < first + place.channels; ++element) {
                const Rect box = place.channel_box({column.tile, line.tile}, element - first);
                draw_cell(canvas, box, row.cell(Range{element, element + 1}),
                          has_values ? row.short_value(static_cast<std::int64_t>(element)) : "", size);
                if (differs({element, element + 1})) canvas.outline(box.grown(0.5F), canvas.theme().fault, 3, 2.5F);
            }
        }
    }
    if (row.is_by_value() && level == 0) {
        const auto pitch = static_cast<float>(viewport.pitch());
        for (Span& span : mosaic.columns) span.to = span.from + pitch;
        for (Span& span : mosaic.rows) span.to = span.from + pitch;
    }
    if (!as_shapes) canvas.add(std::move(mosaic));
}

} // namespace

Viewport matrix_viewport(const BufferPane& pane, const Buffer& buffer, Rect box, const Camera& camera) {
    const MatrixSides sides = matrix_sides(buffer);
    box.cut_top(pane_title_height * (pane.phase_count > 1 ? 2 : 1) + column_axis_height - 3);
    box.cut_left(row_axis_width(sides.rows));
    const double width = std::max(box.w, 8.0F), height = std::max(box.h, 8.0F);
    const auto columns = static_cast<double>(sides.columns), rows = static_cast<double>(sides.rows);
    Viewport best{{.tiles = sides.columns}, {.tiles = sides.rows}, box, 0, camera};
    if (sides.slices == 1) {
        best.fit = std::min({width / columns, height / rows, double{largest_element}});
        return best;
    }
    // Slices go side by side in rows, as many to a row as leaves the largest cells.
    best.x.slice_gap = std::max(1.0, columns / 12);
    for (std::uint64_t across = 1; across <= sides.slices; across += 1 + across / 16) {
        const std::uint64_t down = (sides.slices - 1) / across + 1;
        const double slice_height = height / static_cast<double>(down);
        const double gap = slice_height > 3 * slice_name_height ? slice_name_height + 2 : slice_height / 8;
        const double fit =
            std::min({width / (static_cast<double>(across) * (columns + best.x.slice_gap) - best.x.slice_gap),
                      (slice_height - gap) / rows, double{largest_element}});
        if (fit <= best.fit) continue;
        best.fit = fit;
        best.x.slices = across;
        best.y.slices = down;
        best.y.slice_gap = gap / fit;
    }
    return best;
}

void paint_matrix(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, const BufferRow& row,
                  StageMap& map) {
    const Buffer& buffer = row.buffer();
    const MatrixSides sides = matrix_sides(buffer);
    BufferPlace place{buffer.name, row.number(),
                      row.block(), row.side(),
                      true,        matrix_viewport(pane, buffer, box, scene.state.camera(buffer.name)),
                      0,           static_cast<std::int64_t>(buffer.length)};
    place.channels = sides.channels;
    place.phase = row.phase();
    paint_title(canvas, box.cut_top(pane_title_height - 3, 3), pane,
                row.label().empty() ? pane.description : row.label());
    Rect pager = box.cut_top(pane_title_height - 3);
    paint_pager(canvas, pager, pane, map);
    paint_axis(canvas, place.viewport, false);
    paint_axis(canvas, place.viewport, true);
    {
        const Clip clip(canvas, place.viewport.area);
        paint_elements(canvas, pane, row, place);
        paint_slice_titles(canvas, place.viewport, sides.slices);
    }
    paint_element_rings(canvas, scene, place);
    map.buffers.push_back(std::move(place));
}

} // namespace gridlens::view
