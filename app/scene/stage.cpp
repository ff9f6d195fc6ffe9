#include "app/scene/stage.h"

#include "app/scene/buffer_painter.h"
#include "app/scene/buffer_titles.h"
#include "app/scene/grid_painter.h"
#include "app/scene/legend.h"
#include "app/scene/matrix_painter.h"
#include "app/scene/stage_words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float pane_gap = 18, side_heading = 24, tallest_strip = 54, lowest_strip = 24;

using Matrices = std::vector<std::pair<const BufferPane*, const BufferRow*>>;

/// Box `number` of `count`, in rows of `columns`.
Rect share_of(Rect area, std::size_t number, std::size_t count, std::size_t columns) {
    const std::size_t rows = (count + columns - 1) / columns, row = number / columns;
    const float width = (area.w + pane_gap) / static_cast<float>(columns),
                height = (area.h + 8) / static_cast<float>(rows);
    return {area.x + width * static_cast<float>(number % columns), area.y + height * static_cast<float>(row),
            width - pane_gap, height - 8};
}

/// Where the grids and the matrices go.
struct Arrangement {
    Rect grids, matrices;
    std::size_t columns = 1;
};

Rect grid_box(const Scene& scene, Rect area, std::size_t side) {
    Rect box = share_of(area, side, scene.side_count(), scene.side_count());
    if (scene.side_count() == 2) box.cut_top(side_heading);
    return box;
}

/// Puts the matrices beside or under the grid, whichever leaves the largest cells.
Arrangement arrange(const Scene& scene, Rect area, const Matrices& matrices) {
    Arrangement best{area};
    double best_score = 0;
    for (const bool beside : {true, false}) {
        if (beside && scene.side_count() == 2) continue;
        for (const float share : {0.5F, 0.4F, 0.33F}) {
            Arrangement band{{}, area};
            band.grids =
                beside ? band.matrices.cut_left(area.w * share, pane_gap) : band.matrices.cut_top(area.h * share, 10);
            const Rect grid = grid_box(scene, band.grids, 0);
            const double grid_pitch = scene.view().has_grid() ? scene.view().layout(grid.w, grid.h).fit : 1;
            for (band.columns = scene.side_count(); band.columns <= matrices.size();
                 band.columns += scene.side_count()) {
                const Rect box = share_of(band.matrices, 0, matrices.size(), band.columns);
                double pitch = 1e9;
                for (const auto& [pane, row] : matrices)
                    pitch = std::min(pitch, matrix_viewport(*pane, row->buffer(), box, {}).fit);
                const double score = grid_pitch * grid_pitch * pitch * std::min(box.w / 200.0, 1.0);
                if (score <= best_score) continue;
                best = band;
                best_score = score;
            }
        }
    }
    if (best_score == 0 && !matrices.empty()) {
        best.matrices = best.grids.cut_bottom(area.h / 2, 10);
        best.columns = matrices.size();
    }
    return best;
}

/// Returns the bottom of what was painted.
float paint_grids(Canvas& canvas, Rect area, const Scene& scene, StageMap& map) {
    float bottom = area.y;
    for (std::size_t side = 0; side < scene.side_count(); ++side) {
        Rect box = grid_box(scene, area, side);
        const LaunchView& view = scene.view(side);
        if (scene.side_count() == 2) {
            Rect heading{box.x, box.y - side_heading, box.w, side_heading - 4};
            heading.cut_left(canvas.text_in(heading, scene.side_name(side), strong_font, canvas.theme().accent), 10);
            if (const std::string shape = shape_text(view.launch()); canvas.width(shape, small_font) <= heading.w)
                canvas.text_in(heading, shape, small_font, canvas.theme().muted);
        }
        if (view.has_grid()) {
            const GridLayout layout = view.layout(box.w, box.h);
            if (layout.has_cards) box.h = std::ceil(layout.height());
            map.grids.push_back({layout, layout.viewport(box, scene.state.camera("")), side});
            paint_grid(canvas, scene, map.grids.back());
        } else {
            box.h = paint_refusal(canvas, box, view);
        }
        bottom = std::max(bottom, box.bottom());
    }
    return bottom;
}

float strips_height(const std::vector<const BufferPane*>& strips, float cell_height) {
    float height = 0;
    for (const BufferPane* pane : strips) height += strip_height(*pane, cell_height);
    return height;
}

void paint_strips(Canvas& canvas, const Scene& scene, const std::vector<const BufferPane*>& strips, StageMap& map) {
    const Rect area = map.strips;
    StripStyle style{.cell_height = tallest_strip};
    while (style.cell_height > lowest_strip && strips_height(strips, style.cell_height) > area.h)
        style.cell_height -= 2;
    const float height = strips_height(strips, style.cell_height);
    map.most_scroll = std::max(height - area.h - 4, 0.0F);
    std::map<std::uint64_t, float> value_widths;
    for (const BufferPane* pane : strips) {
        style.label_width = std::max(style.label_width, label_width(canvas, *pane));
        float& width = value_widths[pane->buffer().length];
        width = std::max(width, value_width(canvas, *pane));
    }
    const Clip clip(canvas, area.grown(6, 0));
    const float scroll = std::clamp(scene.state.scroll, 0.0F, map.most_scroll);
    Rect rest{area.x, area.y - scroll, area.w - (map.most_scroll > 0 ? 10 : 0), height};
    for (const BufferPane* pane : strips) {
        const Rect box = rest.cut_top(strip_height(*pane, style.cell_height));
        style.value_width = value_widths[pane->buffer().length];
        if (!box.within(area).empty()) paint_strip(canvas, box, scene, *pane, style, map);
    }
    if (map.most_scroll == 0 || strips.empty() || !strips.front()->has_buttons) return;
    canvas.fill({area.right() - 4, area.y, 5, area.h}, canvas.theme().control, 2.5F);
    canvas.fill({area.right() - 4, area.y + scroll / height * area.h, 5, area.h * area.h / height},
                canvas.theme().muted, 2.5F);
}

/// From the pinned threads to the nearest buffer that holds their elements.
void paint_links(Canvas& canvas, const Scene& scene, const StageMap& map) {
    constexpr std::size_t most_links = 8;
    const Selection& pinned = scene.state.pinned;
    const auto grid = std::ranges::find(map.grids, pinned.side, &GridPlace::side);
    if (grid == map.grids.end() || pinned.kind == Selection::Kind::Finding || scene.state.result_hidden) return;
    const Highlight& highlight = scene.highlight(pinned.side, true);
    std::vector<std::pair<Point, Point>> links;
    for (const BufferPlace& place : map.buffers) {
        if (place.side != pinned.side || !links.empty() || highlight.threads.size() > most_links) continue;
        for (const Highlight::Elements& range : highlight.elements) {
            const Rect to = place.shows(range) ? place.element_box(range.begin) : Rect{};
            if (to.empty() || (!place.is_matrix && !map.strips.contains(to.centre()))) continue;
            for (const ThreadId id : highlight.threads) {
                const Rect from = grid->thread_box(id);
                if (!grid->viewport.area.contains(from.centre())) continue;
                if (to.x > grid->viewport.area.right())
                    links.emplace_back(from.grown(3).right_middle(), to.grown(3).left_middle());
                else
                    links.emplace_back(Point{from.centre().x, from.bottom() + 3}, Point{to.centre().x, to.y - 3});
            }
        }
    }
    if (links.size() > most_links) return;
    canvas.new_layer(canvas.clip());
    for (const auto& [from, to] : links) canvas.line(from, to, with_alpha(canvas.theme().text, 0.9F));
}

} // namespace

StageMap paint_stage(Canvas& canvas, Rect area, const Scene& scene, const StageOptions& options) {
    StageMap map;
    if (options.has_sentences) paint_sentences(canvas, area, scene, options.is_picture);
    const bool has_caption = options.toolbar_width > 0 || options.is_picture || scene.side_count() == 1;
    Rect caption = has_caption ? area.cut_top(28, area.h > 440 ? 12 : 6) : Rect{};
    map.toolbar = caption.cut_right(options.toolbar_width);
    Rect legend = area.cut_bottom(legend_height(canvas, scene, area.w), 4);

    const bool ran = scene.view().has_grid();
    const std::uint32_t most_phases = area.h > 420 ? 5 : area.h > 330 ? 4 : 1;
    const std::vector<BufferPane> panes =
        ran ? buffer_panes(scene, most_phases, options.is_picture) : std::vector<BufferPane>{};
    std::vector<const BufferPane*> strips;
    Matrices matrices;
    for (const BufferPane& pane : panes) {
        if (!pane.is_matrix()) strips.push_back(&pane);
        if (!pane.is_matrix() || (scene.side_count() == 2 && pane.rows.size() == 1)) continue;
        for (const BufferRow& row : pane.rows) matrices.emplace_back(&pane, &row);
    }

    const float gap = strips.empty() ? 0 : area.h > 400 ? 16 : 8;
    const float roomy = area.h - strips_height(strips, 40) - gap,
                tight = area.h - strips_height(strips, lowest_strip) - gap;
    const bool has_steps = std::ranges::any_of(panes, [](const BufferPane& pane) { return pane.barriers != nullptr; });
    const float least = std::min(area.h * (!matrices.empty() ? 0.6F : has_steps ? 0.2F : 0.26F), 300.0F);
    const float height = std::max({roomy, std::min(tight, area.h * (has_steps ? 0.3F : 0.5F)), least});
    const Arrangement band = arrange(scene, {area.x, area.y, area.w, height}, matrices);
    float bottom = paint_grids(canvas, band.grids, scene, map);
    for (std::size_t number = 0; number < matrices.size(); ++number) {
        const Rect box = share_of(band.matrices, number, matrices.size(), band.columns);
        paint_matrix(canvas, box, scene, *matrices[number].first, *matrices[number].second, map);
        bottom = std::max(bottom, box.bottom());
    }
    const float spare = area.bottom() - bottom - gap - strips_height(strips, tallest_strip);
    bottom += gap + (strips.empty() ? 0 : std::clamp(spare, 0.0F, 16.0F));
    map.strips = {area.x, bottom, area.w, area.bottom() - bottom};
    paint_strips(canvas, scene, strips, map);
    paint_links(canvas, scene, map);
    paint_caption(canvas, caption, scene, map);

    if (options.is_picture) legend.y = std::min(legend.y, bottom + strips_height(strips, tallest_strip) + 14);
    if (ran) paint_legend(canvas, legend, scene);
    map.bottom = ran ? legend.bottom() : bottom;
    return map;
}

void paint_pinned(Canvas& canvas, const Scene& scene, const StageMap& map) {
    for (const GridPlace& grid : map.grids) paint_thread_rings(canvas, scene, grid);
    for (const BufferPlace& place : map.buffers) paint_element_rings(canvas, scene, place);
    paint_links(canvas, scene, map);
}

StagePicture paint_picture(Fonts& fonts, const Theme& theme, const Scene& scene, float width, float height) {
    constexpr float margin = 24;
    const bool is_fixed = height > 0;
    if (!is_fixed) {
        height = 640 + 90 * static_cast<float>(std::min<std::size_t>(scene.view().launch().buffers.size(), 12));
        for (const BufferPane& pane :
             scene.view().has_grid() ? buffer_panes(scene, 1, true) : std::vector<BufferPane>{})
            height += pane.barriers != nullptr ? strip_height(pane, lowest_strip) : 0;
    }
    const Rect whole{0, 0, width, height};
    Canvas canvas(fonts, theme, whole);
    const StageMap map = paint_stage(canvas, whole.grown(-margin), scene, {.is_picture = true});
    return {canvas.list(), theme.background, width,
            is_fixed ? height : std::min(height, std::ceil(map.bottom + margin))};
}

} // namespace gridlens::view
