#include "app/scene/grid_painter.h"

#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <array>
#include <cmath>

namespace gridlens::view {
namespace {

constexpr double smallest_shape = 11, smallest_number = 17;
constexpr float marker_size = 18;

Rect box_of(const Band& column, const Band& row) {
    return {column.span.from, row.span.from, column.span.to - column.span.from, row.span.to - row.span.from};
}

bool shows_shapes(const GridPlace& place) {
    return place.layout.has_cards || place.viewport.pitch() >= smallest_shape;
}

/// Each is shorter than the one before.
std::array<std::string, 3> turn_texts(std::uint64_t number, std::int32_t sm) {
    const std::string turn = ordinal(number);
    return {sm < 0 ? tr("ran {}", turn) : tr("ran {} on SM {}", turn, sm), tr("ran {}", turn), turn};
}

class GridPainter {
public:
    GridPainter(Canvas& canvas, const Scene& scene, const GridPlace& place)
        : canvas_(canvas), theme_(canvas.theme()), scene_(scene), place_(place), layout_(place.layout),
          viewport_(place.viewport), view_(scene.view(place.side)), launch_(view_.launch()),
          mode_(scene.colour(place.side)), moment_(scene.moment()), is_over_(view_.playback().is_over(moment_)) {
        line_ = scene.highlight(place.side, false).line_entry;
        if (!line_) line_ = scene.highlight(place.side, true).line_entry;
        if (scene.state.result_hidden) line_.reset();
    }

    void paint() {
        {
            const Clip clip(canvas_, viewport_.area);
            if (shows_shapes(place_)) paint_cards();
            if (place_.shows_threads()) paint_threads();
            if (!place_.shows_threads()) paint_blocks();
            paint_slice_names();
            if (place_.shows_threads() && viewport_.camera.zoom > 1) paint_block_tags();
        }
        const Clip clip(canvas_, viewport_.area.grown(marker_size / 2));
        paint_current_step();
        for (const Point at : faults_) draw_cell(canvas_, Rect{at.x, at.y}.grown(marker_size / 2), {Look::Faulted});
        paint_rings(false);
        paint_rings(true);
    }

    void paint_rings(bool pinned) {
        const std::vector<ThreadId>& threads = scene_.highlight(place_.side, pinned).threads;
        Rect last;
        for (const ThreadId id : threads) {
            const Rect box = place_.thread_box(id);
            const bool overlaps_last = std::abs(box.x - last.x) < 5 && std::abs(box.y - last.y) < 5;
            if (!viewport_.area.contains(box.centre()) || overlaps_last) continue;
            last = box;
            if (threads.size() <= 2 || box.w < 8) {
                draw_ring(canvas_, box, theme_.text, pinned);
            } else {
                canvas_.outline(box.grown(1), theme_.text, std::min(box.w * 0.14F, 6.0F) + 1, pinned ? 2 : 1.2F);
            }
        }
    }

private:
    Cell thread_cell(ThreadId id) const {
        if (!is_over_ && !view_.playback().has_run(moment_, id) && view_.playback().rank_of(id.block)) {
            return {Look::Waiting};
        }
        Cell cell = view_.thread_cell(id, mode_);
        if (!line_) return cell;
        const std::optional<bool> ran = ran_line(launch_, id, *line_);
        if (!ran) return {Look::NotRecorded};
        cell.dimmed = !*ran;
        return cell;
    }

    /// One marker stands for all the faults under it.
    void mark_fault(Point at) {
        if (!viewport_.area.grown(2).contains(at)) return;
        const auto bin = [](float place) { return static_cast<int>(std::floor(place / (marker_size + 2))); };
        if (fault_bins_.insert({bin(at.x), bin(at.y)}).second && std::ranges::none_of(faults_, [&](Point other) {
                return std::abs(other.x - at.x) < marker_size && std::abs(other.y - at.y) < marker_size;
            })) {
            faults_.push_back(at);
        }
    }

    void paint_threads() {
        const std::vector<Band> columns = viewport_.cell_bands(false), rows = viewport_.cell_bands(true);
        const bool as_shapes = shows_shapes(place_);
        Mosaic mosaic{spans_of(columns), spans_of(rows), {}};
        if (!as_shapes) mosaic.tiles.reserve(columns.size() * rows.size());
        for (const Band& row : rows) {
            for (const Band& column : columns) {
                const std::optional<ThreadId> id = layout_.thread_at({column.tile, row.tile, column.cell, row.cell});
                const Cell cell = id ? thread_cell(*id) : Cell{};
                if (as_shapes && id) paint_thread(box_of(column, row), *id, cell);
                if (as_shapes) continue;
                mosaic.tiles.push_back(
                    tile_of(theme_, cell.look == Look::Guarded ? Cell{Look::Filled, cell.colour, cell.dimmed} : cell));
                if (cell.look == Look::Faulted) mark_fault(box_of(column, row).centre());
            }
        }
        canvas_.add(std::move(mosaic));
    }

    /// Every number gets the size that suits the longest.
    float label_size(Rect box) const {
        const Colouring& colouring = view_.colouring(mode_);
        const float ems = 0.6F * static_cast<float>(colouring.text(colouring.widest).size());
        const float wanted = std::clamp(box.h * 0.36F, std::max(13.0F, canvas_.smallest_text()), 26.0F);
        return std::floor(std::min({wanted, box.h * 0.7F, (box.w - 3) / ems}));
    }

    void paint_thread(Rect box, ThreadId id, const Cell& cell) {
        const bool is_coloured = cell.look == Look::Filled || cell.look == Look::Guarded;
        if (!is_coloured || viewport_.pitch() < smallest_number) {
            return draw_cell(canvas_, box, cell, scene_.state.result_hidden && box.h > 24 ? "?" : "");
        }
        if (label_size_ == 0) label_size_ = label_size(box);
        const bool is_legible = label_size_ >= canvas_.smallest_text();
        draw_cell(canvas_, box, cell, is_legible ? view_.thread_label(id, mode_) : "", label_size_);
        const std::uint32_t count = coloured_touch(launch_, launch_.cell_of(id)).count;
        if (mode_ == ColourMode::Element && count > 1 && box.h >= 3.6F * canvas_.smallest_text() && !cell.dimmed) {
            const std::string text = count == UINT16_MAX ? "×…" : fmt::format("×{}", count);
            canvas_.text({box.right() - 4, box.bottom() - canvas_.smallest_text() * 0.5F - 3}, text, {Face::Text, 11},
                         ink_on(cell.colour), Align::Right);
        }
    }

    void paint_blocks() {
        const unsigned level_x = viewport_.tile_level(false), level_y = viewport_.tile_level(true);
        const std::vector<Band> columns = viewport_.tile_bands(false, level_x),
                                rows = viewport_.tile_bands(true, level_y);
        const FlagMap& map = view_.flag_map(layout_, level_x, level_y);
        Mosaic mosaic{spans_of(columns), spans_of(rows), {}};
        mosaic.tiles.reserve(columns.size() * rows.size());
        for (const Band& row : rows) {
            for (const Band& column : columns) {
                const std::optional<std::uint64_t> block = layout_.block_at(column.tile, row.tile);
                Cell cell;
                if (block) cell = view_.block_cell(*block, map.at(column.tile >> level_x, row.tile >> level_y), mode_);
                if (block && !is_over_ && view_.playback().rank_of(*block) &&
                    !view_.playback().has_started(moment_, *block)) {
                    cell = {Look::Waiting};
                }
                if (cell.look == Look::Faulted) mark_fault(box_of(column, row).centre());
                mosaic.tiles.push_back(tile_of(theme_, cell));
            }
        }
        canvas_.add(std::move(mosaic));
    }

    void paint_cards() {
        const auto gap = static_cast<float>(layout_.y.tile_gap * viewport_.pitch());
        if (!layout_.has_cards && gap < canvas_.line_height(small_font) - 4) return;
        const std::vector<Band> columns = viewport_.tile_bands(false, 0);
        std::vector<Band> rows = viewport_.tile_bands(true, 0);
        if (rows.back().tile + 1 < layout_.y.tile_count()) rows.push_back({rows.back().tile + 1});
        for (const Band& row : rows) {
            for (const Band& column : columns) {
                const std::optional<std::uint64_t> block = layout_.block_at(column.tile, row.tile);
                if (!block) continue;
                const Rect card = viewport_.tile_box(column.tile, row.tile);
                if (!layout_.has_cards) {
                    paint_heading({card.x, card.y - gap, card.w, gap}, *block, small_font);
                    continue;
                }
                canvas_.add(Shape{card, theme_.panel, theme_.border, 7, 1});
                paint_layer_names(column.tile, row.tile);
                const auto lead = static_cast<float>(layout_.y.lead * viewport_.pitch());
                paint_heading(Rect{card.x, card.y + 2, card.w, lead}.grown(lead > 30 ? -11 : -8, 0), *block,
                              lead > 30 ? strong_font : Font{Face::Strong, 13});
            }
        }
    }

    /// Names a block on its own threads, where zooming has left its heading no room or pushed it out of view.
    void paint_block_tags() {
        const double pitch = viewport_.pitch();
        const auto gap = static_cast<float>(layout_.y.tile_gap * pitch),
                   lead = static_cast<float>(layout_.y.lead * pitch);
        const float height = canvas_.line_height(small_font);
        if (layout_.x.tile_size() * pitch < 60 || layout_.y.tile_size() * pitch < height) return;
        canvas_.new_layer(canvas_.clip());
        for (const Band& row : viewport_.tile_bands(true, 0)) {
            for (const Band& column : viewport_.tile_bands(false, 0)) {
                const std::optional<std::uint64_t> block = layout_.block_at(column.tile, row.tile);
                const Rect tile = viewport_.tile_box(column.tile, row.tile), seen = tile.within(viewport_.area);
                const float heading_top = tile.y + (layout_.has_cards ? lead : -gap) / 2 - height / 4;
                if (!block || ((layout_.has_cards || gap >= height - 4) && heading_top >= viewport_.area.y)) continue;
                std::string name = tr("block {}", position_text(launch_.grid, *block));
                if (canvas_.width(name, small_font) + 12 > seen.w * 0.8F) name = position_text(launch_.grid, *block);
                const Rect tag{seen.x, seen.y, canvas_.width(name, small_font) + 12, height};
                if (tag.w > seen.w || tag.h > seen.h) continue;
                canvas_.fill(tag, theme_.panel, 4);
                canvas_.text(tag.centre(), name, small_font, theme_.text, Align::Centre);
            }
        }
    }

    void paint_layer_names(std::uint64_t tile_x, std::uint64_t tile_y) {
        if (layout_.x.group >= layout_.x.cells) return;
        for (std::uint32_t layer = 0; layer < launch_.block.z; ++layer) {
            const Rect first = viewport_.cell_box({tile_x, tile_y, layer * layout_.x.group, layout_.y.cells - 1});
            const Rect box{first.x, first.bottom() + 3, static_cast<float>(viewport_.pitch() * launch_.block.x), 20};
            const std::string name = fmt::format("z = {}", layer);
            canvas_.text_in(box, canvas_.width(name, small_font) <= box.w ? name : std::to_string(layer), small_font,
                            theme_.muted, Align::Centre);
        }
    }

    void paint_heading(Rect box, std::uint64_t block, Font font) {
        const float hidden = viewport_.area.x - box.x;
        if (hidden > 0) box.cut_left(hidden);
        box.w = std::min(box.w, viewport_.area.right() - box.x);
        const std::string position = position_text(launch_.grid, block), name = tr("block {}", position);
        const std::string& shown = width_with_wide_digits(name, font) <= box.w ? name : position;
        if (canvas_.width(shown, font) > box.w) return;
        box.cut_left(canvas_.text(box.left_middle(), shown, font, layout_.has_cards ? theme_.text : theme_.muted), 8);
        const std::optional<std::uint64_t> rank = view_.playback().rank_of(block);
        if (!rank || launch_.grid.count() == 1 || !view_.playback().has_started(moment_, block)) return;
        const std::int32_t sm = launch_.blocks[block].sm;
        const auto texts = turn_texts(*rank + 1, sm);
        const auto widest = turn_texts(launch_.grid.count(), sm < 0 ? sm : 100);
        // Every block takes the form that the widest heading could, or a narrow 1 would earn its block more words.
        const float room = box.w - (width_with_wide_digits(shown, font) - canvas_.width(shown, font));
        for (std::size_t form = 0; form < texts.size(); ++form) {
            const bool is_last = form + 1 == texts.size();
            if (!is_last && width_with_wide_digits(widest[form], small_font) + 3 > room) continue;
            if (canvas_.width(texts[form], small_font) > box.w) continue;
            canvas_.text(box.right_middle(), texts[form], small_font, theme_.muted, Align::Right);
            return;
        }
    }

    float width_with_wide_digits(std::string text, Font font) const {
        std::ranges::replace_if(text, [](char letter) { return letter >= '1' && letter <= '9'; }, '0');
        return canvas_.width(text, font);
    }

    void paint_slice_names() {
        const auto lead = static_cast<float>(layout_.y.slice_lead * viewport_.pitch());
        const std::uint64_t slices = std::uint64_t{layout_.grid.z} * layout_.slices_per_block;
        if (lead < 13 || slices > 65536) return;
        for (std::uint64_t slice = 0; slice < slices; ++slice) {
            const Rect tile = viewport_.tile_box(slice % layout_.x.slices * layout_.x.tiles,
                                                 slice / layout_.x.slices * layout_.y.tiles);
            const Point at{tile.x, tile.y - (layout_.has_cards || lead < 40 ? 8 : 26)};
            if (viewport_.area.grown(60).contains(at))
                canvas_.text(at, fmt::format("z = {}", slice), small_font, theme_.muted);
        }
    }

    void paint_current_step() {
        const std::optional<Step> step = view_.playback().latest(moment_);
        if (!step || is_over_) return;
        const Spot spot = layout_.spot_of({step->block, 0});
        const Rect tile = viewport_.tile_box(spot.tile_x, spot.tile_y).within(viewport_.area);
        if (!tile.empty())
            canvas_.outline(tile.grown(layout_.has_cards ? 0 : 3), theme_.accent, layout_.has_cards ? 7 : 3, 2);
        if (!moment_.by_warp || !place_.shows_threads() || launch_.block.count() <= warp_size) return;
        const std::uint32_t end = std::min<std::uint32_t>((step->warp + 1) * warp_size, launch_.block.count());
        for (std::uint32_t thread = step->warp * warp_size; thread < end; ++thread) {
            const Rect box = place_.thread_box({step->block, thread});
            if (viewport_.area.contains(box.centre())) canvas_.outline(box.grown(0.5F), theme_.text, 2, 1.5F);
        }
    }

    Canvas& canvas_;
    const Theme& theme_;
    const Scene& scene_;
    const GridPlace& place_;
    const GridLayout& layout_;
    const Viewport& viewport_;
    const LaunchView& view_;
    const Launch& launch_;
    ColourMode mode_;
    Moment moment_;
    bool is_over_;
    std::optional<std::size_t> line_;
    float label_size_ = 0;
    std::vector<Point> faults_;
    std::set<std::pair<int, int>> fault_bins_;
};

} // namespace

void paint_grid(Canvas& canvas, const Scene& scene, const GridPlace& place) {
    GridPainter(canvas, scene, place).paint();
}

void paint_thread_rings(Canvas& canvas, const Scene& scene, const GridPlace& place) {
    GridPainter(canvas, scene, place).paint_rings(true);
}

std::string zoom_note(const GridPlace& place) {
    if (place.shows_threads()) return {};
    const unsigned level = std::min(place.viewport.tile_level(false) + place.viewport.tile_level(true), 63U);
    return level == 0 ? tr("a cell is a block") : tr("a cell is {} blocks", grouped(1ULL << level));
}

std::optional<ThreadId> fault_near(const Scene& scene, const GridPlace& place, Point point) {
    const LaunchView& view = scene.view(place.side);
    const Launch& launch = view.launch();
    if (launch.counts.faulted == 0 || shows_shapes(place)) return {};
    const Rect reach = Rect{point.x, point.y}.grown(marker_size / 2);
    const Spot first = place.viewport.spot_near({reach.x, reach.y}),
               last = place.viewport.spot_near({reach.right(), reach.bottom()});
    const std::uint64_t columns = last.tile_x - first.tile_x + 1, tiles = columns * (last.tile_y - first.tile_y + 1);
    for (std::uint64_t tile = 0; tile < std::min<std::uint64_t>(tiles, 1 << 20); ++tile) {
        const std::optional<std::uint64_t> block =
            place.layout.block_at(first.tile_x + tile % columns, first.tile_y + tile / columns);
        if (!block || (view.flags_of(*block) & SomeFaulted) == 0) continue;
        for (ThreadId id{*block, 0}; id.thread < launch.block.count(); ++id.thread) {
            const bool is_near = !place.shows_threads() || reach.contains(place.thread_box(id).centre());
            if (is_near && launch.cell_of(id).state == ThreadState::Faulted) return id;
        }
    }
    return {};
}

} // namespace gridlens::view
