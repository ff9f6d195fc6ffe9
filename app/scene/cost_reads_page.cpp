// Colours each buffer's elements by how often they were read from global memory, which is what tiling saves.
#include "app/scene/cost_view.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr std::size_t most_read_maps = 6;
constexpr Font times_font{Face::Code, 12};

/// The most that any element from `begin` up to `end` was read. Empty if that is not recorded.
std::optional<std::uint32_t> times_read(const BufferCost& buffer, std::uint64_t begin, std::uint64_t end) {
    if (!buffer.has_every_run && (buffer.runs.empty() || begin >= buffer.runs.back().end)) return {};
    std::uint32_t most = 0;
    for (auto run = std::ranges::upper_bound(buffer.runs, begin, {}, &ReadRun::end);
         run != buffer.runs.end() && run->begin < end; ++run) {
        most = std::max(most, run->times);
    }
    return most;
}

/// The scale is logarithmic, since one value that every thread reads would else flatten all others.
Colour times_colour(std::uint64_t times, std::uint64_t most) {
    return ramp(most <= 1 ? 0 : std::log(static_cast<double>(times)) / std::log(static_cast<double>(most)));
}

std::vector<Span> even_spans(float from, float length, std::uint64_t count) {
    const float pitch = length / static_cast<float>(count);
    std::vector<Span> spans(count);
    for (std::size_t at = 0; at < count; ++at) {
        const float start = from + pitch * static_cast<float>(at);
        spans[at] = {start, start + pitch - (pitch >= 6 ? 1.0F : 0.0F)};
    }
    return spans;
}

void paint_read_map(Canvas& canvas, Rect box, const Buffer& buffer, const BufferCost& cost, std::uint64_t most) {
    const std::uint64_t row_length =
        std::max<std::uint64_t>(buffer.row_length != 0 ? buffer.row_length : buffer.length, 1);
    // The end of a larger allocation, which nothing reads, would dwarf the rest.
    const std::uint64_t used = cost.has_every_run && !cost.runs.empty() && cost.runs.back().end < buffer.length / 4
                                   ? cost.runs.back().end
                                   : buffer.length;
    const std::uint64_t width = std::clamp<std::uint64_t>(used, 1, row_length),
                        height = (used + row_length - 1) / row_length;
    if (height == 0) return;
    const float pitch = std::min({box.w / static_cast<float>(width), box.h / static_cast<float>(height), 44.0F});
    box.w = std::max(pitch * static_cast<float>(width), std::min(box.w, 40.0F));
    if (height > 1) box.h = std::max(pitch * static_cast<float>(height), 24.0F);
    const std::uint64_t columns = std::min<std::uint64_t>(width, height > 1 ? 160 : 400),
                        rows = std::min<std::uint64_t>(height, 160);
    Mosaic mosaic{even_spans(box.x, box.w, columns), even_spans(box.y, box.h, rows)};
    for (std::uint64_t row = 0; row < rows; ++row) {
        const std::uint64_t first = (rows == 1 ? 0 : row * (height - 1) / (rows - 1)) * row_length;
        for (std::uint64_t column = 0; column < columns; ++column) {
            const std::uint64_t begin = first + column * width / columns;
            const auto times = times_read(cost, begin, first + (column + 1) * width / columns);
            const Colour fill = times.value_or(0) == 0 ? canvas.theme().idle : times_colour(*times, most);
            mosaic.tiles.push_back({begin < buffer.length ? fill : Colour{}, times ? Mark::None : Mark::Dots});
            if (pitch < 14 || times.value_or(0) == 0) continue;
            const std::string text = std::to_string(*times);
            const Point centre{mosaic.columns[column].from + pitch / 2,
                               (mosaic.rows[row].from + mosaic.rows[row].to) / 2};
            if (canvas.width(text, times_font) < pitch - 2)
                canvas.text(centre, text, times_font, ink_on(fill), Align::Centre);
        }
    }
    canvas.add(std::move(mosaic));
    if (pitch >= 14 || cost.runs.size() != 1 || cost.elements_read < used) return;
    const std::string times = fmt::format("{}×", grouped(cost.most_reads));
    const Colour fill = times_colour(cost.most_reads, most);
    canvas.fill(box.centred(canvas.width(times, heading_font) + 16, canvas.line_height(heading_font)), fill, 4);
    canvas.text(box.centre(), times, heading_font, ink_on(fill), Align::Centre);
}

void paint_times_legend(Canvas& canvas, Rect row, std::uint64_t most) {
    const Theme& theme = canvas.theme();
    row.cut_left(canvas.text(row.left_middle(), tr("read once"), small_font, theme.muted), 8);
    const int steps = most <= 1 ? 3 : is_narrow(row) ? 8 : 24;
    for (int step = 0; step < steps; ++step)
        canvas.fill(row.cut_left(5).grown(0.2F, -4), ramp(most > 1 ? step / (steps - 1.0) : 0));
    row.cut_left(8);
    if (most > 1) row.cut_left(canvas.text(row.left_middle(), tr("{} times", grouped(most)), small_font, theme.muted));
    row.cut_left(22);
    canvas.fill(row.cut_left(16, 8).grown(0, -4), theme.idle, 2);
    canvas.text(row.left_middle(), tr("not read"), small_font, theme.muted);
}

} // namespace

void paint_times_read_page(Canvas& canvas, Rect& flow, const Scene& scene) {
    const Launch& launch = scene.view().launch();
    std::uint64_t most = 1, reads = 0, elements = 0;
    for (const Launch& any : scene.trace()->launches) {
        for (std::size_t at = 0; any.cost && at < any.cost->buffers.size(); ++at)
            most = std::max(most, any.cost->buffers[at].most_reads);
    }
    std::vector<const BufferCost*> strips, matrices;
    for (const BufferCost& buffer : launch.cost->buffers) {
        reads += buffer.reads;
        elements += buffer.elements_read;
        if (buffer.reads != 0 && strips.size() + matrices.size() < most_read_maps)
            (launch.buffers[buffer.buffer].row_length != 0 ? matrices : strips).push_back(&buffer);
    }
    if (reads == 0) return paint_cost_heading(canvas, flow, tr("This launch reads nothing from global memory."), "");
    paint_cost_heading(canvas, flow,
                       reads == elements ? tr("No element is read twice: {} reads in all", grouped(reads))
                                         : tr("Each element is read {} times on average: {} reads of {} elements",
                                              mean_text(reads, elements), grouped(reads), grouped(elements)),
                       tr("Reads of global and constant memory, on one scale for every launch. A GPU's caches serve "
                          "some of the repeats."));
    const auto paint_one = [&](Rect box, const BufferCost& buffer) {
        const std::string title = times_read_sentence(launch, buffer);
        const Font font = canvas.width(title, small_font) <= box.w ? small_font : Font{Face::Text, 12};
        if (is_narrow(flow)) {
            canvas.paragraph(box, title, small_font, canvas.theme().text, 2);
            box.cut_top(4);
        } else {
            canvas.text_in(box.cut_top(22, 4), title, font, canvas.theme().text);
        }
        paint_read_map(canvas, box, launch.buffers[buffer.buffer], buffer, most);
    };
    const std::size_t across = is_narrow(flow) ? 1 : 2;
    for (std::size_t first = 0; first < matrices.size(); first += across) {
        Rect row = flow.cut_top(matrices.size() + strips.size() > 2 ? 210 : 320, 14);
        const float width = matrices.size() == 1 || across == 1 ? row.w : (row.w - 20) / 2;
        for (std::size_t at = first; at < std::min(first + across, matrices.size()); ++at)
            paint_one(row.cut_left(width, 20), *matrices[at]);
    }
    for (const BufferCost* strip : strips) paint_one(flow.cut_top(is_narrow(flow) ? 76 : 66, 14), *strip);
    paint_times_legend(canvas, flow.cut_top(22), most);
}

} // namespace gridlens::view
