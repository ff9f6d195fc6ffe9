#include "app/scene/legend.h"

#include "sim/text/words.h"

namespace gridlens::view {
namespace {

constexpr float row_height = 26, swatch = 18, ramp_width = 46, entry_gap = 18;
constexpr Font legend_font{Face::Text, 13.5};

struct Entry {
    Look look;
    std::string text;
    bool is_present = true; ///< The others are left out where room is short.
    Point at;
};

std::vector<Entry> entries_of(const Scene& scene) {
    bool stopped = false, faulted = false, idle = false, guarded = false, unknown = false, unset = false,
         contested = false, maybe_read = false;
    for (std::size_t side = 0; side < scene.side_count() && !scene.state.result_hidden; ++side) {
        const LaunchView& view = scene.view(side);
        const Launch& launch = view.launch();
        stopped = stopped || launch.counts.stopped > 0;
        faulted = faulted || launch.counts.faulted > 0;
        idle = idle || launch.counts.idle > 0;
        guarded = guarded || view.has_guarded_threads();
        unknown = unknown || view.has_unknown_threads();
        for (std::size_t number = 0; number < launch.buffers.size(); ++number) {
            const Buffer& buffer = launch.buffers[number];
            const bool all_written = buffer.written == std::vector<Range>{{0, buffer.length}};
            unset = unset || !view.elements().never_written(number).empty();
            contested = contested || !buffer.contested.empty();
            if (!buffer.is_written && (buffer.space == Space::Global || buffer.space == Space::Constant)) {
                maybe_read = maybe_read || (buffer.is_read && !view.elements().is_complete(number));
                idle = idle || !buffer.is_read || view.elements().has_untouched(number);
            }
            idle = idle || (buffer.is_written && !all_written && view.elements().never_written(number).empty());
            unknown =
                unknown || (buffer.space == Space::Shared && launch.story_of(scene.shared_block(side)) == nullptr);
            unknown = unknown || (buffer.space == Space::Global && !view.elements().is_complete(number) &&
                                  buffer.is_written && !buffer.has_marks);
        }
    }
    std::vector<Entry> entries{{Look::Filled, scene.view().colouring(scene.colour(0)).legend}};
    if (guarded) entries.push_back({Look::Guarded, tr("worked, with a part guarded off")});
    entries.push_back({Look::Stopped, tr("stopped by the guard"), stopped});
    entries.push_back({Look::Faulted, tr("invalid access"), faulted});
    entries.push_back({Look::Idle, tr("idle or untouched"), idle});
    const bool is_last = scene.launch_number() + 1 == scene.trace()->launches.size();
    entries.push_back({Look::NeverWritten, is_last ? tr("never written") : tr("not written so far"), unset});
    if (contested) entries.push_back({Look::Contested, tr("written by several threads")});
    if (maybe_read) entries.push_back({Look::MaybeRead, tr("input whose reads were not recorded")});
    if (unknown) entries.push_back({Look::NotRecorded, tr("not recorded")});
    return entries;
}

void place(const Canvas& canvas, std::vector<Entry>& entries, float width) {
    Point at;
    for (Entry& entry : entries) {
        const float span =
            (entry.look == Look::Filled ? ramp_width : swatch) + 7 + canvas.width(entry.text, legend_font);
        if (at.x > 0 && at.x + span > width) at = {0, at.y + row_height};
        entry.at = at;
        at.x += span + entry_gap;
    }
}

std::vector<Entry> placed_entries(const Canvas& canvas, const Scene& scene, float width) {
    std::vector<Entry> entries = entries_of(scene);
    place(canvas, entries, width);
    for (std::size_t at = entries.size(); at-- > 0 && entries.back().at.y > 0;) {
        if (entries[at].is_present) continue;
        entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(at));
        place(canvas, entries, width);
    }
    return entries;
}

void paint_colours(Canvas& canvas, Rect box, ColourMode mode) {
    constexpr int steps = 5;
    const bool is_category = colour_rule(mode).scale == ColourScale::Categories;
    const float width = (box.w + 1) / steps;
    for (int step = 0; step < steps; ++step) {
        canvas.fill(box.cut_left(width - 1, 1), is_category ? category(step) : ramp(step / (steps - 1.0)), 2);
    }
}

} // namespace

float legend_height(const Canvas& canvas, const Scene& scene, float width) {
    return placed_entries(canvas, scene, width).back().at.y + row_height;
}

void paint_legend(Canvas& canvas, Rect box, const Scene& scene) {
    for (const Entry& entry : placed_entries(canvas, scene, box.w)) {
        Rect line = Rect{box.x + entry.at.x, box.y + entry.at.y, box.w - entry.at.x, row_height}.grown(
            0, (swatch - row_height) / 2);
        if (entry.look == Look::Filled) {
            paint_colours(canvas, line.cut_left(ramp_width, 7), scene.colour(0));
        } else {
            draw_cell(canvas, line.cut_left(swatch, 7), {entry.look, ramp(0.5)});
        }
        canvas.text_in(line, entry.text, legend_font, canvas.theme().muted);
    }
}

} // namespace gridlens::view
