#include "app/scene/buffer_painter.h"

#include "app/scene/bar_painter.h"
#include "app/scene/barrier_painter.h"
#include "app/scene/buffer_titles.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float row_gap = 4, widest_cell = 92;

float real(std::int64_t number) {
    return static_cast<float>(number);
}

/// The first element that is selected, or else that has a mark.
std::int64_t element_of_interest(const Scene& scene, const BufferPane& pane) {
    const BufferRow& row = pane.rows.front();
    for (const Highlight::Elements& range : scene.highlight(0, true).elements) {
        if (range.buffer == row.number()) return range.begin;
    }
    if (scene.state.result_hidden) return 0;
    const Buffer& buffer = row.buffer();
    const auto pair = std::ranges::find(scene.comparison().pairs, row.number(), &BufferPair::first);
    if (pair != scene.comparison().pairs.end() && !pair->differing.empty()) return pair->differing[0].begin;
    if (pane.begin == 0 && static_cast<std::uint64_t>(pane.end) > buffer.length) return pane.end;
    if (!buffer.contested.empty()) return buffer.contested[0].begin;
    const std::vector<Range>& missed = scene.view().elements().never_written(row.number());
    return missed.empty() ? pane.begin : missed[0].begin;
}

void paint_overview(Canvas& canvas, const BufferPane& pane, const OverviewPlace& place) {
    const Theme& theme = canvas.theme();
    const Rect box = place.box;
    const auto length = static_cast<std::uint64_t>(place.end - place.begin);
    const std::uint64_t bins = std::min<std::uint64_t>(length, box.w / 2);
    const auto at = [&](double element) {
        return box.x + static_cast<float>(element / static_cast<double>(length)) * box.w;
    };
    Mosaic mosaic{{}, {{box.y, box.bottom()}}, {}};
    for (std::uint64_t bin = 0; bin < bins; ++bin) {
        const std::uint64_t from = bin * length / bins, to = (bin + 1) * length / bins;
        const std::int64_t first = place.begin + static_cast<std::int64_t>(from),
                           last = place.begin + static_cast<std::int64_t>(to) - 1;
        const Range span{static_cast<std::uint64_t>(std::max<std::int64_t>(first, 0)),
                         static_cast<std::uint64_t>(last + 1)};
        Cell cell = last < 0 ? Cell{} : pane.rows.front().cell(span);
        for (const std::int64_t edge : {first, last}) {
            if (pane.rows.front().cell(edge).look == Look::Faulted) cell = {Look::Faulted};
        }
        if (pane.differing != nullptr && overlaps(*pane.differing, span)) cell = {Look::Faulted};
        mosaic.columns.push_back({at(from), at(to) - (box.w / real(length) > 6 ? 1 : 0)});
        mosaic.tiles.push_back(tile_of(theme, cell));
    }
    canvas.add(std::move(mosaic));
    const float left = at(place.first - place.begin), right = at(place.first + place.shown - place.begin);
    canvas.outline(Rect{left, box.y, right - left, box.h}.grown(3), theme.text, 3, 1.5F);
}

void paint_indices(Canvas& canvas, const BufferPane& pane, const BufferPlace& place, float middle) {
    const float widest = canvas.width(std::to_string(place.end), index_font) + 6;
    const auto every = static_cast<std::int64_t>(std::ceil(widest / place.cell_width));
    for (std::int64_t element = place.first; element < place.end; ++element) {
        const auto flat = static_cast<std::uint64_t>(element);
        const bool differs = pane.differing != nullptr && overlaps(*pane.differing, {flat, flat + 1});
        std::string text = (element - place.first) % every == every / 2 ? std::to_string(element) : "";
        if (differs) text = every == 1 && widest + 12 < place.cell_width ? "≠ " + text : "≠";
        canvas.text(
            {place.element_box(element).centre().x, middle}, text, differs ? Font{Face::Strong, 13} : index_font,
            differs || flat >= pane.buffer().length ? canvas.theme().fault : canvas.theme().muted, Align::Centre);
    }
}

} // namespace

float strip_height(const BufferPane& pane, float cell_height) {
    if (pane.barriers != nullptr) return pane_title_height + barrier_rows_height(*pane.barriers, cell_height);
    if (pane.has_bars()) return pane_title_height + bars_height(pane, cell_height);
    return pane_title_height + real(pane.rows.size()) * (cell_height + row_gap) + index_line_height +
           std::max(cell_height - 36, 0.0F) * 0.8F;
}

float label_width(const Canvas& canvas, const BufferPane& pane) {
    float width = 0;
    for (const BufferRow& row : pane.rows) {
        if (!row.label().empty()) width = std::max(width, canvas.width(row.label(), small_font) + 12);
    }
    return std::min(width, 150.0F);
}

void paint_strip(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, StripStyle style,
                 StageMap& map) {
    const Theme& theme = canvas.theme();
    const std::string& name = pane.buffer().name;
    const std::string note = pane.has_bars() && pane.barriers == nullptr ? bars_note(pane, box.w) : "";
    Rect title =
        paint_title(canvas, box.cut_top(pane_title_height - 3, 3), pane, joined({pane.description, note}, ", "));
    paint_pager(canvas, title, pane, map);
    if (pane.barriers != nullptr) return paint_barrier_rows(canvas, box, scene, pane, map);
    if (pane.has_bars()) return paint_bars(canvas, box, scene, pane, map);
    const Rect labels = box.cut_left(style.label_width);

    const std::int64_t length = pane.end - pane.begin;
    const float tightest = style.value_width * std::max(11.0F, canvas.smallest_text()) /
                               std::max(value_font.size, canvas.smallest_text()) +
                           6;
    const bool fits = real(length) * std::max(tightest, 20.0F) <= box.w;
    const std::int64_t shown =
        fits ? length : std::clamp<std::int64_t>(box.w / std::max(style.value_width + 11, 32.0F), 1, length);
    const float cell_width = std::min(
        (box.w + 2) / real(shown), std::max(std::min(widest_cell, style.cell_height * 2.4F), style.value_width + 12));
    const auto chosen = scene.state.strip_starts.find(name);
    const std::int64_t interest = std::clamp(element_of_interest(scene, pane), pane.begin, pane.end);
    const std::int64_t wanted = chosen != scene.state.strip_starts.end() ? chosen->second
                                : interest < pane.begin + shown          ? pane.begin
                                                                         : interest - shown / 2;
    const std::int64_t first = std::clamp(wanted, pane.begin, pane.end - shown);
    if (shown < length && title.w > 50) {
        const float width = std::min(title.w - 4, box.w * 0.5F);
        map.overviews.push_back(
            {name, Rect{title.right() - width - 3, title.y + 4, width, 12}, pane.begin, pane.end, first, shown});
        paint_overview(canvas, pane, map.overviews.back());
    }

    style.cell_height = std::min(style.cell_height, std::max(std::round(cell_width * 1.15F), 32.0F));
    const float roomy =
        std::min(std::max(style.cell_height * 0.42F, 13.5F), value_font.size * (cell_width - 10) / style.value_width);
    const float size = std::floor(std::clamp(roomy, 11.0F, 20.0F));
    const std::size_t first_place = map.buffers.size();
    for (const BufferRow& row : pane.rows) {
        BufferPlace place{name, row.number(), row.block(), row.side(), false, {}, first, first + shown, cell_width};
        place.phase = row.phase();
        place.viewport.area = box.cut_top(style.cell_height, row_gap);
        canvas.text_in({labels.x, place.viewport.area.y, labels.w - 6, style.cell_height}, row.label(), small_font,
                       theme.muted);
        for (std::int64_t element = place.first; element < place.end; ++element) {
            const auto flat = static_cast<std::uint64_t>(element);
            draw_cell(canvas, place.element_box(element), row.cell(element), row.short_value(element), size);
            if (pane.differing == nullptr || !overlaps(*pane.differing, {flat, flat + 1})) continue;
            canvas.outline(place.element_box(element).grown(0.5F), theme.background, 5, 4.5F);
            canvas.outline(place.element_box(element).grown(1), theme.fault, 6, 3);
        }
        map.buffers.push_back(std::move(place));
    }
    paint_indices(canvas, pane, map.buffers.back(), box.y + 9);
    for (std::size_t at = first_place; at < map.buffers.size(); ++at)
        paint_element_rings(canvas, scene, map.buffers[at]);
}

} // namespace gridlens::view
