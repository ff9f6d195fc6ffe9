#include "app/scene/legend.h"

#include "app/scene/buffer_pane.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

constexpr float row_height = 26, swatch = 18, ramp_width = 46, entry_gap = 18;
constexpr Font legend_font{Face::Text, 13.5};

struct Entry {
    Look look;
    std::string text;
    bool is_present = true; ///< The others show only while the result is hidden, as far as there is room.
    Colour colour;          ///< If it has none, a filled entry shows the colouring's whole scale.
    Point at;

    bool is_scale() const { return look == Look::Filled && colour.a == 0; }
};

std::vector<Entry> entries_of(const Scene& scene) {
    bool stopped = false, faulted = false, idle = false, guarded = false, unknown = false, unset = false,
         contested = false, maybe_read = false, only_read = false, helpers = false, elsewhere = false, unread = false;
    const bool by_value = colour_rule(scene.colour(0)).scale == ColourScale::Values;
    for (std::size_t side = 0; side < scene.side_count() && !scene.state.result_hidden; ++side) {
        const LaunchView& view = scene.view(side);
        const Launch& launch = view.launch();
        stopped = stopped || launch.counts.stopped > 0;
        faulted = faulted || launch.counts.faulted > 0;
        idle = idle || launch.counts.idle > 0;
        guarded = guarded || view.has_guarded_threads(scene.colour(side));
        helpers = helpers || (view.has_helpers() && view.shows_roles(scene.colour(side)));
        elsewhere = elsewhere || (view.has_threads_elsewhere() && view.shows_roles(scene.colour(side)));
        unknown = unknown || view.has_unknown_threads();
        for (std::size_t number = 0; number < launch.buffers.size(); ++number) {
            const Buffer& buffer = launch.buffers[number];
            if (!is_drawn(buffer)) continue;
            const bool all_written = buffer.written == std::vector<Range>{{0, buffer.length}};
            unset = unset || !view.elements().never_written(number).empty();
            contested = contested || !buffer.contested.empty();
            ElementHistory& history = view.elements();
            const std::uint64_t block = scene.shared_block(side);
            const bool has_steps = scene.side_count() == 1 && !history.barriers(number, block).rows.empty();
            const bool is_own = buffer.space == Space::Shared || has_steps;
            unread =
                unread || (is_own ? !history.unread(number, block).empty() : !history.unread_later(number).empty());
            const bool turns = buffer.space == Space::Shared && (scene.state.phase || scene.moment().by_warp);
            only_read = only_read || has_steps || turns;
            idle = idle || has_steps || turns;
            // A strip that is shown at several barriers at once keeps some elements from one to the next.
            if (buffer.space == Space::Shared && buffer.row_length <= 1 && view.playback().phase_count(block) > 2) {
                only_read = true;
                idle = true;
            }
            unknown = unknown || (buffer.space == Space::Shared && launch.story_of(block) == nullptr);
            if ((buffer.space != Space::Global && buffer.space != Space::Constant) || has_steps) continue;
            unknown = unknown || (by_value && buffer.after.size() < buffer.length * buffer.type.size);
            if (by_value || all_written) continue;
            const bool is_complete = history.is_complete(number);
            if (buffer.is_written && !buffer.has_marks && !is_complete) {
                unknown = true;
                continue;
            }
            maybe_read = maybe_read || (buffer.is_read && !is_complete && history.has_unowned(number));
            only_read = only_read || (buffer.is_written && buffer.is_read && history.has_only_read(number));
            const bool rest_is_unset =
                history.never_written(number).size() == 1 && buffer.written.size() == 1 &&
                history.never_written(number)[0] == Range{buffer.written[0].end, buffer.length} &&
                buffer.written[0].begin == 0;
            idle = idle || (!rest_is_unset && (!buffer.is_read || (is_complete && history.has_unowned(number))));
        }
    }
    std::vector<Entry> entries{{Look::Filled, scene.view().colouring(scene.colour(0)).legend}};
    if (guarded) entries.push_back({Look::Guarded, tr("worked, with a part guarded off")});
    if (helpers) entries.push_back({Look::Helper, tr("worked, with no element")});
    if (elsewhere) entries.push_back({Look::Filled, tr("began with another buffer"), true, neutral_colour});
    entries.push_back({Look::Stopped, tr("stopped by the guard"), stopped});
    entries.push_back({Look::Faulted, tr("invalid access"), faulted});
    entries.push_back({Look::Idle, tr("idle or untouched"), idle});
    if (only_read) entries.push_back({Look::Read, tr("only read"), true, neutral_colour});
    const bool is_last = scene.launch_number() + 1 == scene.trace()->launches.size();
    entries.push_back({Look::NeverWritten, is_last ? tr("never written") : tr("not written so far"), unset});
    if (contested) entries.push_back({Look::Contested, tr("written by several threads")});
    if (unread) entries.push_back({Look::Unread, tr("written, and read by no thread")});
    if (maybe_read) entries.push_back({Look::MaybeRead, tr("reads not recorded")});
    if (unknown) entries.push_back({Look::NotRecorded, tr("not recorded")});
    return entries;
}

void place(const Canvas& canvas, std::vector<Entry>& entries, float width) {
    Point at;
    for (Entry& entry : entries) {
        const float span = (entry.is_scale() ? ramp_width : swatch) + 7 + canvas.width(entry.text, legend_font);
        if (at.x > 0 && at.x + span > width) at = {0, at.y + row_height};
        entry.at = at;
        at.x += span + entry_gap;
    }
}

std::vector<Entry> placed_entries(const Canvas& canvas, const Scene& scene, float width) {
    std::vector<Entry> entries = entries_of(scene);
    if (!scene.state.result_hidden) std::erase_if(entries, [](const Entry& entry) { return !entry.is_present; });
    place(canvas, entries, width);
    for (std::size_t at = entries.size(); at-- > 0 && entries.back().at.y > 0;) {
        if (entries[at].is_present) continue;
        entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(at));
        place(canvas, entries, width);
    }
    return entries;
}

/// For a matrix, a small one: rows run down the ramp, and columns grow lighter.
void paint_colours(Canvas& canvas, Rect box, const Scene& scene) {
    constexpr int steps = 5, rows = 3;
    const ColourScale scale = colour_rule(scene.colour(0)).scale;
    const Launch& launch = scene.view().launch();
    const bool is_matrix = scale == ColourScale::Elements && launch.colour_buffer != no_buffer &&
                           launch.buffers[launch.colour_buffer].row_length > 1;
    const float width = (box.w + 1) / steps;
    for (int step = 0; step < steps; ++step) {
        Rect column = box.cut_left(width - 1, 1);
        const double place = step / (steps - 1.0);
        for (int row = 0; row < rows && is_matrix; ++row)
            canvas.fill(column.cut_top((box.h + 1) / rows - 1, 1), element_ramp(row / (rows - 1.0), place), 1);
        if (is_matrix) continue;
        canvas.fill(column,
                    scale == ColourScale::Categories ? category(step)
                    : scale == ColourScale::Values   ? value_grey(place)
                                                     : ramp(place),
                    2);
    }
}

} // namespace

bool legend_lists(const Scene& scene, Look look) {
    return std::ranges::any_of(entries_of(scene),
                               [&](const Entry& entry) { return entry.look == look && entry.is_present; });
}

float legend_height(const Canvas& canvas, const Scene& scene, float width) {
    return placed_entries(canvas, scene, width).back().at.y + row_height;
}

void paint_legend(Canvas& canvas, Rect box, const Scene& scene) {
    for (const Entry& entry : placed_entries(canvas, scene, box.w)) {
        Rect line = Rect{box.x + entry.at.x, box.y + entry.at.y, box.w - entry.at.x, row_height}.grown(
            0, (swatch - row_height) / 2);
        if (entry.is_scale()) {
            paint_colours(canvas, line.cut_left(ramp_width, 7), scene);
        } else {
            draw_cell(canvas, line.cut_left(swatch, 7), {entry.look, entry.colour.a != 0 ? entry.colour : ramp(0.5)});
        }
        canvas.text_in(line, entry.text, legend_font, canvas.theme().muted);
    }
}

} // namespace gridlens::view
