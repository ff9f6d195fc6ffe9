#include "app/scene/buffer_painter.h"

#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float row_gap = 4, index_height = 21, widest_cell = 92;
constexpr Font index_font{Face::Code, 11.5}, value_font{Face::Code, 13};

float real(std::int64_t number) {
    return static_cast<float>(number);
}

/// "‹ at barrier 2 ›", cut off the left of `line`.
void paint_pager(Canvas& canvas, Rect& line, const BufferPane& pane, StageMap& map) {
    if (pane.phase_count <= 1) return;
    const Theme& theme = canvas.theme();
    const auto button = [&](const char* arrow, std::uint32_t phase) {
        const Rect box = line.cut_left(20, 4).centred(20, 20);
        if (phase >= pane.phase_count) return;
        canvas.fill(box, theme.control, 5);
        canvas.text(box.centre(), arrow, strong_font, theme.text, Align::Centre);
        map.phases.push_back({box, phase});
    };
    const std::string name =
        pane.phase + 1 == pane.phase_count ? tr("at the end") : tr("at barrier {}", pane.phase + 1);
    const float width = canvas.width(tr("at barrier {}", pane.phase_count * 10), small_font);
    button("‹", pane.phase - 1);
    canvas.text_in(line.cut_left(width, 4), name, small_font, theme.text, Align::Centre);
    button("›", pane.phase + 1);
}

/// Returns what is left of the line.
Rect paint_title(Canvas& canvas, Rect line, const BufferPane& pane, const std::string& description) {
    line.cut_left(canvas.text_in(line, pane.buffer().name, {Face::Code, 15.5}, canvas.theme().text), 12);
    line.cut_left(canvas.text_in(line, description, small_font, canvas.theme().muted), 12);
    return line;
}

void paint_element_rings(Canvas& canvas, const Scene& scene, const BufferPlace& place) {
    for (const bool pinned : {false, true}) {
        const Highlight& highlight = scene.highlight(place.side, pinned);
        const Buffer& buffer = scene.view(place.side).launch().buffers[place.buffer];
        if (buffer.space == Space::Shared && !highlight.threads.empty() && highlight.threads[0].block != place.block)
            continue;
        const auto count = std::ranges::count(highlight.elements, place.buffer, &Highlight::Elements::buffer);
        int budget = 2000;
        for (const Highlight::Elements& range : highlight.elements) {
            const std::int64_t begin = std::max(range.begin, place.first), end = std::min(range.end, place.end);
            if (range.buffer != place.buffer) continue;
            // One ring for each row that the range crosses.
            const std::int64_t row = place.is_matrix ? static_cast<std::int64_t>(place.viewport.x.tiles) : INT64_MAX;
            for (std::int64_t from = begin; from < end && --budget > 0;) {
                const std::int64_t to = place.is_matrix ? std::min(end, (from / row + 1) * row) : end;
                Rect box = place.element_box(from);
                box.w = std::max(box.w, place.element_box(to - 1).right() - box.x);
                from = to;
                if (box.empty()) continue;
                if (count <= 2 && budget > 1990)
                    draw_ring(canvas, box, canvas.theme().text, pinned);
                else
                    canvas.outline(box.grown(1), canvas.theme().text, 4, pinned ? 2 : 1.2F);
            }
        }
    }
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
    return pane_title_height + real(pane.rows.size()) * (cell_height + row_gap) + index_height +
           std::max(cell_height - 36, 0.0F) * 0.8F;
}

float label_width(const Canvas& canvas, const BufferPane& pane) {
    float width = 0;
    for (const BufferRow& row : pane.rows) {
        if (!row.label().empty()) width = std::max(width, canvas.width(row.label(), small_font) + 12);
    }
    return std::min(width, 150.0F);
}

float value_width(const Canvas& canvas, const BufferPane& pane) {
    std::size_t longest = 2;
    for (const BufferRow& shown : pane.rows) {
        // From the final values, so that nothing moves during playback.
        const BufferRow row = shown.finished();
        const auto recorded = static_cast<std::int64_t>(
            row.buffer().space == Space::Shared ? row.buffer().length
                                                : row.buffer().after.size() / std::max(row.buffer().type.size, 1U));
        for (std::int64_t element = 0; element < recorded; element += 1 + recorded / 48) {
            longest =
                std::max({longest, row.short_value(element).size(), row.short_value(recorded - 1 - element).size()});
        }
    }
    return canvas.width(std::string(longest, '0'), value_font);
}

/// All of a matrix's values get one size, so that they show together or not at all.
float matrix_value_size(const Canvas& canvas, const BufferPane& pane, float side) {
    const float wanted = std::clamp(side * 0.36F, std::max(11.0F, canvas.smallest_text()), 15.0F);
    const float fitting = std::max(value_font.size, canvas.smallest_text()) * (side - 2) / value_width(canvas, pane);
    return std::floor(std::min(wanted, fitting));
}

void paint_strip(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, StripStyle style,
                 StageMap& map) {
    const Theme& theme = canvas.theme();
    const std::string& name = pane.buffer().name;
    Rect title = paint_title(canvas, box.cut_top(pane_title_height - 3, 3), pane, pane.description);
    paint_pager(canvas, title, pane, map);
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

Viewport matrix_viewport(const BufferPane& pane, const Buffer& buffer, Rect box, const Camera& camera) {
    box.cut_top(pane_title_height * (pane.phase_count > 1 ? 2 : 1));
    const std::uint64_t columns = pane.buffer().row_length,
                        rows = std::max<std::uint64_t>((buffer.length + columns - 1) / columns, 1);
    const double fit = std::min({std::max(box.w, 8.0F) / real(columns), std::max(box.h, 8.0F) / real(rows), 52.0F});
    return {{.tiles = columns}, {.tiles = rows}, box, fit, camera};
}

void paint_matrix(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, const BufferRow& row,
                  StageMap& map) {
    const Buffer& buffer = row.buffer();
    const Viewport viewport = matrix_viewport(pane, buffer, box, scene.state.camera(buffer.name));
    paint_title(canvas, box.cut_top(pane_title_height - 3, 3), pane,
                row.label().empty() ? pane.description : row.label());
    Rect pager = box.cut_top(pane_title_height - 3);
    paint_pager(canvas, pager, pane, map);
    {
        const Clip clip(canvas, viewport.area);
        const unsigned level = viewport.tile_level(false);
        const std::vector<Band> columns = viewport.tile_bands(false, level), rows = viewport.tile_bands(true, level);
        const auto pitch = static_cast<float>(viewport.pitch());
        const float size = pitch <= 17 ? 0 : matrix_value_size(canvas, pane, viewport.cell_box({}).w);
        Mosaic mosaic{spans_of(columns), spans_of(rows), {}};
        for (const Band& line : rows) {
            for (const Band& column : columns) {
                const std::uint64_t first = line.tile * viewport.x.tiles + column.tile;
                const std::uint64_t width = std::min<std::uint64_t>(1ULL << level, viewport.x.tiles - column.tile);
                const Cell cell = row.cell(Range{first, first + width});
                const bool differs = pane.differing != nullptr && overlaps(*pane.differing, {first, first + width});
                if (pitch < 11) {
                    mosaic.tiles.push_back(tile_of(canvas.theme(), differs ? Cell{Look::Faulted} : cell));
                    continue;
                }
                const Rect place = viewport.cell_box({column.tile, line.tile});
                draw_cell(canvas, place, cell, size >= canvas.smallest_text() ? row.short_value(first) : "", size);
                if (differs) canvas.outline(place.grown(0.5F), canvas.theme().fault, 3, 2.5F);
            }
        }
        canvas.add(std::move(mosaic));
    }
    map.buffers.push_back({buffer.name, row.number(), row.block(), row.side(), true, viewport, 0,
                           static_cast<std::int64_t>(buffer.length)});
    paint_element_rings(canvas, scene, map.buffers.back());
}

} // namespace gridlens::view
