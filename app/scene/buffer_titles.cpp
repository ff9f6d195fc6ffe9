#include "app/scene/buffer_titles.h"

#include "sim/text/words.h"

namespace gridlens::view {

Rect paint_title(Canvas& canvas, Rect line, const BufferPane& pane, const std::string& description) {
    line.cut_left(canvas.text_in(line, pane.buffer().name, {Face::Code, 15.5}, canvas.theme().text), 12);
    // Where room is short, whole parts go from the end.
    std::string_view kept = description;
    while (canvas.width(kept, small_font) > line.w) {
        const std::size_t comma = kept.rfind(", ", kept.find('('));
        if (comma == std::string_view::npos) break;
        kept = kept.substr(0, comma);
    }
    line.cut_left(canvas.text_in(line, kept, small_font, canvas.theme().muted), 12);
    return line;
}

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
    if (!pane.has_buttons) {
        line.cut_left(canvas.text_in(line, name, small_font, theme.text), 12);
        return;
    }
    const float width = canvas.width(tr("at barrier {}", pane.phase_count * 10), small_font);
    button("‹", pane.phase - 1);
    canvas.text_in(line.cut_left(width, 4), name, small_font, theme.text, Align::Centre);
    button("›", pane.phase + 1);
}

void paint_element_rings(Canvas& canvas, const Scene& scene, const BufferPlace& place) {
    for (const bool pinned : {false, true}) {
        const Highlight& highlight = scene.highlight(place.side, pinned);
        const Buffer& buffer = scene.view(place.side).launch().buffers[place.buffer];
        if (buffer.space == Space::Shared && !highlight.threads.empty() && highlight.threads[0].block != place.block)
            continue;
        const auto count =
            std::ranges::count_if(highlight.elements, [&](const auto& range) { return place.shows(range); });
        int budget = 2000;
        for (const Highlight::Elements& range : highlight.elements) {
            const std::int64_t begin = std::max(range.begin, place.first), end = std::min(range.end, place.end);
            if (!place.shows(range)) continue;
            // One ring for each row that the range crosses.
            const std::int64_t row =
                place.is_matrix ? static_cast<std::int64_t>(place.viewport.x.tiles * place.channels) : INT64_MAX;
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

std::uint64_t tick_step(double pitch, float room) {
    for (std::uint64_t power = 1; power < std::uint64_t{1} << 56; power *= 10) {
        for (const std::uint64_t step : {power, 2 * power, 5 * power}) {
            if (static_cast<double>(step) * pitch >= room) return step;
        }
    }
    return std::uint64_t{1} << 60;
}

void paint_index_ticks(Canvas& canvas, const BufferPlace& place, float middle) {
    const auto step = static_cast<std::int64_t>(
        tick_step(place.cell_width, canvas.width(std::to_string(place.end - 1), index_font) + 10));
    for (std::int64_t element = (place.first + step - 1) / step * step; element < place.end; element += step) {
        canvas.text({place.element_box(element).centre().x, middle}, std::to_string(element), index_font,
                    canvas.theme().muted, Align::Centre);
    }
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

} // namespace gridlens::view
