#include "app/scene/bar_painter.h"

#include "app/scene/buffer_titles.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float scale_width = 58, widest_value_bar = 72;

/// From zero to the furthest values among some elements. Empty if none is known.
std::optional<ValueScale> reach_of(const BufferRow& row, Range elements) {
    std::optional<ValueScale> reach;
    for (std::uint64_t element = elements.begin; element < elements.end; ++element) {
        const std::optional<double> value = row.number_at(element);
        if (!value && element * row.buffer().type.size >= row.buffer().after.size() && row.buffer().allocation != 0)
            break;
        if (!value) continue;
        const ValueScale so_far = reach.value_or(ValueScale{});
        reach = {std::min(so_far.low, *value), std::max(so_far.high, *value)};
    }
    return reach;
}

void paint_bar_row(Canvas& canvas, const BufferPane& pane, const BufferRow& row, const BufferPlace& place,
                   ValueScale scale, bool has_numbers) {
    const Theme& theme = canvas.theme();
    Rect area = place.viewport.area;
    if (has_numbers) area.cut_top(canvas.line_height(index_font));
    const auto height_of = [&](double value) {
        return area.bottom() - area.h * static_cast<float>(scale.place(value));
    };
    for (const double end : {scale.low, scale.high}) {
        canvas.text({area.x - 6, std::clamp(height_of(end), area.y + 5, area.bottom() - 5)}, short_number(end),
                    index_font, theme.muted, Align::Right);
    }
    const auto length = static_cast<std::uint64_t>(place.end);
    const std::uint64_t bars = std::clamp<std::uint64_t>(area.w / 2, 1, length);
    const float width = area.w / static_cast<float>(bars), gap = width > 12 ? 3 : width > 4 ? 1 : 0;
    canvas.fill({area.x, height_of(0), area.w, 1}, theme.border);
    for (std::uint64_t bar = 0; bar < bars; ++bar) {
        const Range elements{bar * length / bars, (bar + 1) * length / bars};
        const Rect column{area.x + width * static_cast<float>(bar), area.y, width - gap, area.h};
        const Cell cell = row.cell(elements);
        const std::optional<ValueScale> reach = reach_of(row, elements);
        if (!reach) {
            canvas.add(
                Mosaic{{{column.x, column.right()}}, {{area.bottom() - 8, area.bottom()}}, {tile_of(theme, cell)}});
            continue;
        }
        const bool is_wrong =
            cell.look == Look::Contested || (pane.differing != nullptr && overlaps(*pane.differing, elements));
        const float top = std::min(height_of(reach->high), area.bottom() - 1);
        canvas.fill({column.x, top, column.w, std::max(height_of(reach->low) - top, 1.0F)},
                    is_wrong                          ? theme.fault
                    : cell.look == Look::NeverWritten ? theme.warning
                                                      : theme.accent,
                    width > 12 ? 2 : 0);
        if (has_numbers) {
            canvas.text({column.centre().x, top - canvas.line_height(index_font) / 2},
                        row.short_value(static_cast<std::int64_t>(elements.begin)), index_font, theme.text,
                        Align::Centre);
        }
    }
}

} // namespace

float bars_height(const BufferPane& pane, float cell_height) {
    return static_cast<float>(pane.rows.size()) * (cell_height * 2 + 6) + index_line_height;
}

std::string bars_note(const BufferPane& pane, float width) {
    const auto each = static_cast<std::uint64_t>(
        std::ceil(static_cast<double>(pane.buffer().length) / std::max((width - scale_width) / 2, 1.0F)));
    return each <= 1 ? "" : tr("a bar is the tallest of up to {} elements", grouped(each));
}

void paint_bars(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, StageMap& map) {
    const Rect indices = box.cut_bottom(index_line_height);
    const float height = box.h / static_cast<float>(pane.rows.size()) - 6;
    box.cut_left(scale_width);
    ValueScale scale;
    std::uint64_t length = 1;
    for (const BufferRow& row : pane.rows) {
        scale = {std::min(scale.low, row.scale().low), std::max(scale.high, row.scale().high)};
        length = std::max(length, row.buffer().length);
    }
    if (scale.high == scale.low) scale.high = 1;
    const float width = std::min(std::max(box.w, 8.0F) / static_cast<float>(length), widest_value_bar);
    for (const BufferRow& row : pane.rows) {
        BufferPlace place{row.buffer().name,
                          row.number(),
                          row.block(),
                          row.side(),
                          false,
                          {},
                          0,
                          static_cast<std::int64_t>(length),
                          width};
        place.phase = row.phase();
        place.viewport.area = box.cut_top(height, 6);
        place.viewport.area.w = width * static_cast<float>(length);
        paint_bar_row(canvas, pane, row, place, scale, width >= 14 && value_width(canvas, pane) * 0.9F + 2 <= width);
        canvas.text({place.viewport.area.x + 6, place.viewport.area.y + 6}, row.label(), small_font,
                    canvas.theme().text);
        paint_element_rings(canvas, scene, place);
        map.buffers.push_back(std::move(place));
    }
    paint_index_ticks(canvas, map.buffers.back(), indices.y + 6);
}

} // namespace gridlens::view
