#include "app/scene/barrier_painter.h"

#include "app/scene/buffer_titles.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

class BarrierPainter {
public:
    BarrierPainter(Canvas& canvas, const Scene& scene, const BufferPane& pane)
        : canvas_(canvas), theme_(canvas.theme()), scene_(scene), shown_(pane.rows.front()), buffer_(pane.buffer()),
          rows_(*pane.barriers) {}

    void paint(Rect box, StageMap& map) {
        counts_warps_ = scene_.view().launch().block.count() > warp_size;
        if (labels_width() > box.w * 0.4F) counts_warps_ = false;
        const Rect labels = box.cut_right(std::min(labels_width(), box.w * 0.5F));
        const Rect indices = box.cut_bottom(index_line_height);
        const auto count = static_cast<float>(rows_.count), row_count = static_cast<float>(rows_.rows.size());
        box.w = std::clamp(box.w, 8.0F, count * 64);

        // The camera of a matrix, with no elements of its own, zooms and pans all the rows together.
        const Viewport viewport{{.tiles = rows_.count}, {}, box, box.w / count, scene_.state.camera(buffer_.name)};
        map.buffers.push_back({buffer_.name, shown_.number(), shown_.block(), 0, true, viewport});
        cell_width_ = static_cast<float>(viewport.pitch());
        const auto visible = std::clamp<std::uint64_t>(box.w / cell_width_ + 0.01F, 1, rows_.count);
        begin_ = std::min<std::uint64_t>(std::lround(std::max(viewport.camera.x, 0.0) * count), rows_.count - visible);
        end_ = begin_ + visible;
        height_ = std::floor(std::min(box.h / row_count * (cell_width_ < 11 ? 0.42F : 0.56F), 34.0F));
        pitch_ = (box.h - height_) / (row_count - 1);
        area_ = box;

        const Clip clip(canvas_, Rect{box.x, box.y, labels.right() - box.x, indices.bottom() - box.y}.grown(4));
        for (std::size_t row = 0; row < rows_.rows.size(); ++row) {
            paint_cells(row);
            if (row > 0) paint_arrows(row);
            const Rect line = row_box(row);
            if (has_begun(rows_.rows[row]))
                canvas_.text({box.right() + 10, line.centre().y}, label_of(rows_.rows[row]), small_font, theme_.muted);
            BufferPlace place{buffer_.name, shown_.number(), shown_.block(), 0,          false,
                              {},           element(begin_), element(end_),  cell_width_};
            place.viewport.area = line;
            place.phase = rows_.rows[row].phase;
            map.buffers.push_back(std::move(place));
        }
        paint_index_ticks(canvas_, map.buffers.back(), indices.y + 9);
        for (const bool pinned : {false, true}) paint_selection(pinned);
    }

private:
    std::int64_t element(std::uint64_t at) const { return static_cast<std::int64_t>(rows_.first + at); }
    Rect row_box(std::size_t row) const {
        return {area_.x, area_.y + pitch_ * static_cast<float>(row), area_.w, height_};
    }
    Rect cell_box(std::size_t row, std::uint64_t at) const {
        const float gap = cell_width_ >= 11 ? 2 : cell_width_ >= 6 ? 1 : 0;
        return {area_.x + (static_cast<float>(at) - static_cast<float>(begin_)) * cell_width_, row_box(row).y,
                cell_width_ - gap, height_};
    }
    bool has_run(const BarrierRow& row, std::uint32_t thread) const {
        return scene_.view().playback().has_run(scene_.moment(), {shown_.block(), thread}, row.phase);
    }
    bool has_begun(const BarrierRow& row) const {
        const auto last = static_cast<std::uint32_t>(scene_.view().launch().block.count() - 1);
        return row.is_start || has_run(row, 0) || has_run(row, last);
    }
    std::span<const std::uint8_t> value_of(const BarrierRow& row, std::uint64_t at) const {
        return std::span(row.values).subspan(at * buffer_.type.size, row.known[at] ? buffer_.type.size : 0);
    }

    std::string label_of(const BarrierRow& row) const {
        if (row.is_start) return tr("at the start");
        const std::uint64_t lanes =
            std::min<std::uint64_t>(row.warps * warp_size, scene_.view().launch().block.count());
        // TRANSLATORS: Beside a row of a reduction: the lanes that wrote, of all those in the warps that did.
        std::string label = tr("{} of {} lanes", row.lanes, lanes);
        if (!counts_warps_) return label;
        return joined({label, trn("{} warp", "{} warps", row.warps, row.warps)}, ", ");
    }

    float labels_width() const {
        float widest = 0;
        for (const BarrierRow& row : rows_.rows) widest = std::max(widest, canvas_.width(label_of(row), small_font));
        return widest + 12;
    }

    Cell cell_of(const BarrierRow& row, std::uint64_t at) const {
        const std::uint16_t writer = row.writers[at];
        if (!has_begun(row) || (writer != BarrierRow::nobody && !has_run(row, writer))) return {Look::Waiting};
        if (row.is_start) return {Look::Read, neutral_colour};
        if (writer != BarrierRow::nobody) {
            const auto writes = [&](const BarrierRow& later) { return later.writers[at] != BarrierRow::nobody; };
            const bool is_dropped = shown_.is_unread(rows_.first + at, row.phase) &&
                                    std::none_of(&row + 1, rows_.rows.data() + rows_.rows.size(), writes);
            return {is_dropped ? Look::Unread : Look::Filled,
                    shown_.colour_of_write({shown_.block(), writer}, value_of(row, at))};
        }
        return row.read[at] ? Cell{Look::Read, neutral_colour} : Cell{Look::Idle};
    }

    void paint_cells(std::size_t number) {
        const BarrierRow& row = rows_.rows[number];
        if (cell_width_ >= 11) {
            for (std::uint64_t at = begin_; at < end_; ++at) {
                const Cell cell = cell_of(row, at);
                const std::string text = cell.look == Look::Waiting ? "" : short_text(buffer_.type, value_of(row, at));
                draw_cell(canvas_, cell_box(number, at), cell, text, std::clamp(height_ * 0.5F, 11.0F, 16.0F));
            }
            return;
        }
        // Where a pixel holds several elements, one that was written stands for them.
        const auto step = static_cast<std::uint64_t>(std::ceil(1.5F / cell_width_));
        Mosaic mosaic{{}, {{row_box(number).y, row_box(number).bottom()}}, {}};
        for (std::uint64_t at = begin_; at < end_; at += step) {
            const std::uint64_t end = std::min(at + step, end_);
            std::uint64_t chosen = at;
            while (chosen + 1 < end && row.writers[chosen] == BarrierRow::nobody) ++chosen;
            mosaic.columns.push_back({cell_box(number, at).x, cell_box(number, end - 1).right()});
            // So thin a cell needs more contrast than the ramp's dark end has.
            Cell cell = cell_of(row, chosen);
            if (cell.look == Look::Filled && !shown_.is_by_value() && contrast(cell.colour, theme_.idle) < 3)
                cell.colour = mix(cell.colour, theme_.text, 0.35F);
            mosaic.tiles.push_back(tile_of(theme_, cell));
        }
        canvas_.add(std::move(mosaic));
    }

    void paint_arrow(std::size_t row, const BarrierRow::Arrow& arrow, Colour colour, float width) {
        const Rect above = cell_box(row - 1, arrow.from), below = cell_box(row, arrow.to);
        Point from{above.centre().x, above.bottom()}, to{below.centre().x, below.y};
        if (std::max(from.x, to.x) < area_.x || std::min(from.x, to.x) > area_.right()) return;
        const auto cut = [&, start = from, end = to](Point& point) {
            const float x = std::clamp(point.x, area_.x, area_.right());
            if (x != point.x) point = {x, start.y + (end.y - start.y) * (x - start.x) / (end.x - start.x)};
        };
        cut(from);
        cut(to);
        canvas_.line(from, to, colour, width);
    }

    /// Where they would merge into a smear, only those of evenly spaced threads are drawn.
    void paint_arrows(std::size_t number) {
        const BarrierRow& row = rows_.rows[number];
        std::vector<std::uint16_t> threads;
        threads.reserve(row.arrows.size());
        for (const BarrierRow::Arrow& arrow : row.arrows) threads.push_back(arrow.thread);
        std::ranges::sort(threads);
        threads.erase(std::unique(threads.begin(), threads.end()), threads.end());
        const std::size_t every = cell_width_ >= 11 ? 1 : (threads.size() + 15) / 16;
        for (const BarrierRow::Arrow& arrow : row.arrows) {
            const auto rank =
                static_cast<std::size_t>(std::ranges::lower_bound(threads, arrow.thread) - threads.begin());
            if (rank % every == 0 && has_run(row, arrow.thread))
                paint_arrow(number, arrow, with_alpha(theme_.muted, 0.65F), 1);
        }
    }

    void paint_selection(bool pinned) {
        const Selection& selection = pinned ? scene_.state.pinned : scene_.state.pointed;
        if (selection.thread.block != shown_.block() || scene_.state.result_hidden) return;
        const bool is_thread = selection.kind == Selection::Kind::Thread;
        const bool is_element = selection.kind == Selection::Kind::Element && selection.buffer == buffer_.name;
        const auto is_chosen = [&](std::uint64_t at, std::uint16_t thread) {
            return (is_thread && thread == selection.thread.thread) || (is_element && element(at) == selection.element);
        };
        const auto ring = [&](std::size_t row, std::uint64_t at) {
            if (at >= begin_ && at < end_)
                canvas_.outline(cell_box(row, at).grown(1), theme_.text, 3, pinned ? 2 : 1.2F);
        };
        for (std::size_t number = 0; number < rows_.rows.size(); ++number) {
            const BarrierRow& row = rows_.rows[number];
            for (std::uint64_t at = begin_; at < end_; ++at) {
                if (is_chosen(at, row.writers[at]) && (is_element || has_run(row, row.writers[at]))) ring(number, at);
            }
            for (const BarrierRow::Arrow& arrow : row.arrows) {
                if (number > 0 && is_chosen(arrow.to, arrow.thread) && has_run(row, arrow.thread))
                    paint_arrow(number, arrow, theme_.text, pinned ? 2 : 1.2F);
            }
        }
    }

    Canvas& canvas_;
    const Theme& theme_;
    const Scene& scene_;
    const BufferRow& shown_;
    const Buffer& buffer_;
    const BarrierRows& rows_;
    Rect area_;
    bool counts_warps_ = false;
    float cell_width_ = 1, height_ = 0, pitch_ = 0;
    std::uint64_t begin_ = 0, end_ = 0; ///< Those in view.
};

} // namespace

float barrier_rows_height(const BarrierRows& rows, float cell_height) {
    const auto count = static_cast<float>(rows.rows.size());
    return count * (count > 6 ? cell_height * 0.8F + 3 : cell_height + 10) + index_line_height;
}

void paint_barrier_rows(Canvas& canvas, Rect box, const Scene& scene, const BufferPane& pane, StageMap& map) {
    BarrierPainter(canvas, scene, pane).paint(box, map);
}

} // namespace gridlens::view
