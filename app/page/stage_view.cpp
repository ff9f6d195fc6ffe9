// A selection is a few rings over a frame that many selections share: that with its block and its elements in view.
#include "app/page/other_order.h"
#include "app/page/page_views.h"
#include "app/scene/buffer_painter.h"
#include "app/scene/stage.h"
#include "app/scene/stage_words.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <cmath>
#include <set>

namespace gridlens::view {
namespace {

constexpr std::uint64_t most_page_steps = 64;
/// Threads smaller than this are hard to pick, so selecting one zooms to its block.
constexpr double pickable_pitch = 4;

void add_grid_hits(std::vector<HitRow>& hits, const GridPlace& grid) {
    const Viewport& viewport = grid.viewport;
    const auto bands = [&](bool vertical) {
        return grid.shows_threads() ? viewport.cell_bands(vertical)
                                    : viewport.tile_bands(vertical, viewport.tile_level(vertical));
    };
    const auto seen = [](Span span, float from, float to) {
        return Span{std::max(span.from, from), std::min(span.to, to)};
    };
    const std::vector<Band> columns = bands(false);
    for (const Band& row : bands(true)) {
        HitRow hit{thread_prefix(grid.side), seen(row.span, viewport.area.y, viewport.area.bottom())};
        for (const Band& column : columns) {
            const std::optional<ThreadId> id = grid.layout.thread_at({column.tile, row.tile, column.cell, row.cell});
            hit.columns.push_back(seen(column.span, viewport.area.x, viewport.area.right()));
            hit.numbers.push_back(id ? static_cast<std::int64_t>(id->block * grid.layout.block.count() + id->thread)
                                     : no_hit);
        }
        hits.push_back(std::move(hit));
    }
}

/// Elements that are too small to pick have no place.
void add_buffer_hits(std::vector<HitRow>& hits, const Scene& scene, const BufferPlace& place) {
    const double width =
        place.is_matrix ? place.viewport.pitch() / static_cast<double>(place.channels) : place.cell_width;
    if (width < 4) return;
    const std::string prefix = element_prefix(place.side, scene.view(place.side).launch(), place.buffer, place.block);
    for (std::int64_t element = place.first; element < place.end; ++element) {
        const Rect box = place.element_box(element);
        if (box.empty()) continue;
        if (hits.empty() || hits.back().prefix != prefix || hits.back().span.from != box.y)
            hits.push_back({prefix, {box.y, box.bottom()}});
        hits.back().columns.push_back({box.x, box.right()});
        hits.back().numbers.push_back(element);
    }
}

/// The bar over a long strip leads to a few elements along it.
std::pair<const BufferPlace*, HitRow> overview_hits(const Scene& scene, const StageMap& map, const OverviewPlace& bar) {
    constexpr std::int64_t most_stops = 12;
    const BufferPlace& place = *std::ranges::find(map.buffers, bar.name, &BufferPlace::name);
    HitRow row{element_prefix(place.side, scene.view(place.side).launch(), place.buffer, place.block),
               {bar.box.y - 4, bar.box.bottom() + 2}};
    const std::int64_t length = bar.end - bar.begin,
                       stops = std::clamp<std::int64_t>(length / bar.shown + 1, 2, most_stops);
    Rect rest = bar.box;
    for (std::int64_t stop = 0; stop < stops; ++stop) {
        const Rect box = rest.cut_left(bar.box.w / static_cast<float>(stops));
        row.columns.push_back({box.x, box.right()});
        row.numbers.push_back(bar.begin + (length - 1) * stop / (stops - 1));
    }
    return {&place, row};
}

Camera camera_on_block(const GridPlace& grid, ThreadId id) {
    const Spot spot = grid.layout.spot_of(id);
    Viewport viewport = grid.viewport;
    const Rect area = viewport.area;
    const double fitting = std::min(area.w / viewport.x.tile_size(), area.h / viewport.y.tile_size()) * 0.85;
    const double zoom = std::min(fitting, 40.0) / viewport.fit;
    if (viewport.pitch() >= pickable_pitch || zoom < 1.5) return {};
    viewport.camera = {zoom, viewport.x.tile_start(spot.tile_x) / viewport.x.size(),
                       viewport.y.tile_start(spot.tile_y) / viewport.y.size()};
    const Point centre = viewport.tile_box(spot.tile_x, spot.tile_y).centre();
    return viewport.panned({area.centre().x - centre.x, area.centre().y - centre.y});
}

/// Tall enough that no strip is scrolled out of view.
float stage_height(const Scene& scene, float width) {
    if (!scene.view().has_grid()) return 400;
    float strips = 0, matrices = 0;
    for (const BufferPane& pane : buffer_panes(scene, 5, true)) {
        if (pane.is_matrix()) matrices += static_cast<float>(pane.rows.size());
        if (!pane.is_matrix()) strips += strip_height(pane, 40);
    }
    const bool is_narrow = width == page_widths.front();
    const float sides = static_cast<float>(scene.side_count());
    const float band = matrices == 0 ? (is_narrow ? 300 : 260) + 40 * sides
                                     : (is_narrow ? 300 : 260) + (is_narrow ? 200 : 90) * std::min(matrices, 6.0F);
    return std::max(band + strips, matrices == 0 ? strips * 1.4F : strips * 2.6F) + (is_narrow ? 150 : 100);
}

StageMap paint_page_stage(Canvas& canvas, Rect room, const Scene& scene) {
    return paint_stage(canvas, room.grown(-page_margin, 0), scene, {.is_picture = true, .has_sentences = false});
}

/// The size of a cell in each part of a stage, up to that beyond which more does not help.
std::vector<double> cell_sizes(const StageMap& map) {
    std::vector<double> sizes;
    sizes.reserve(map.grids.size() + map.buffers.size());
    for (const GridPlace& grid : map.grids) sizes.push_back(std::min(grid.viewport.fit, 60.0));
    for (const BufferPlace& place : map.buffers)
        sizes.push_back(std::min<double>(place.is_matrix ? place.viewport.fit : place.viewport.area.h, 40));
    return sizes;
}

/// The stage spreads out to fill its room. This takes away the height that makes no cell larger.
Rect snug_room(Fonts& fonts, const Scene& scene, float width) {
    const auto map_in = [&](Rect room) {
        Canvas canvas(fonts, theme_of(false), room);
        return paint_page_stage(canvas, room, scene);
    };
    Rect room{0, 0, width, stage_height(scene, width)};
    const std::vector<double> wanted = cell_sizes(map_in(room));
    const auto is_enough = [](double size, double full) { return size >= 0.94 * full; };
    for (Rect less = room; !wanted.empty() && less.h > 200; room = less) {
        less.h = std::floor(room.h * 0.9F);
        const StageMap map = map_in(less);
        if (map.most_scroll > 0 || !std::ranges::equal(cell_sizes(map), wanted, is_enough)) break;
    }
    return room;
}

class StageRecorder {
public:
    StageRecorder(FrameStore& store, Scene& scene, std::size_t ceiling, std::size_t most_told)
        : store_(store), scene_(scene), start_(store.spent()), room_(std::max(ceiling, start_) - start_),
          most_told_(most_told), opening_(scene.state) {
        for (std::size_t at = 0; at < page_widths.size(); ++at) {
            Layout& layout = layouts_[at];
            layout.room = snug_room(store.fonts(), scene, page_widths[at]);
            layout.whole = paint(layout);
        }
        has_one_source_ = have_same_source(*scene.trace(), scene.view(1).trace());
        has_arrows_ = scene.view().has_grid() &&
                      std::ranges::any_of(buffer_panes(scene, 1, true),
                                          [](const BufferPane& pane) { return pane.barriers != nullptr; });
        for (const BlockStory& story : scene.view().launch().stories) events_ += story.events.size();
    }

    Json record() {
        const InkedText subline = shown_subline(scene_);
        Json view{{"heading", Json::array({paragraph_of("code", &Theme::accent,
                                                        launch_text(scene_.trace()->program, scene_.view().launch())),
                                           paragraph_of("headline", &Theme::text, headline_of(scene_)),
                                           paragraph_of("words", subline.ink, subline.text)})},
                  {"beside", thread_count_notes(scene_)},
                  {"besideTitle", scene_.view().launch().lines.empty() ? "" : tr("threads per line")}};
        view["steps"] = record_steps();
        record_findings();
        record_threads(0.75);
        record_elements(0.92);
        record_lines(1);
        scene_.state = opening_;
        for (const auto& [side, id] : told_)
            view["threads"].push_back(thread_key(scene_.view(side).launch(), id, side));
        view["untold"] = untold_paragraphs();
        view["targets"] = std::move(targets_);
        view["notes"] = std::move(notes_);
        return view;
    }

private:
    struct Stage {
        std::size_t frame = 0;
        StageMap map;
    };
    /// The block that is zoomed to, that whose shared memory shows, and where the strips start.
    using Framing =
        std::tuple<std::optional<std::uint64_t>, std::optional<std::uint64_t>, std::map<std::string, std::int64_t>>;
    struct Layout {
        Rect room;
        Stage whole;
        std::map<Framing, Stage> framed;
    };

    bool has_room(double share) const {
        return static_cast<double>(store_.spent() - start_) < share * static_cast<double>(room_);
    }

    Stage paint(const Layout& layout) {
        Stage stage;
        stage.frame = store_.add(layout.room, [&](Canvas& canvas) {
            stage.map = paint_page_stage(canvas, layout.room, scene_);
            PaintedFrame frame{layout.room.w, std::ceil(stage.map.bottom) + 4};
            for (const GridPlace& grid : stage.map.grids) add_grid_hits(frame.hits, grid);
            for (const BufferPlace& place : stage.map.buffers) add_buffer_hits(frame.hits, scene_, place);
            for (const OverviewPlace& bar : stage.map.overviews)
                frame.hits.push_back(overview_hits(scene_, stage.map, bar).second);
            return frame;
        });
        return stage;
    }

    Json record_steps() {
        const std::uint64_t all = scene_.step_count();
        // With the start and the end stored, the middle shows what a step costs.
        std::size_t step_cost = 0;
        for (const std::uint64_t done : {std::uint64_t{0}, all / 2}) {
            const std::size_t before = store_.spent();
            scene_.seek(done);
            for (const Layout& layout : layouts_) paint(layout);
            step_cost = store_.spent() - before + 1;
        }
        const auto affordable = std::clamp<std::uint64_t>(room_ / 2 / step_cost, 4, most_page_steps);
        const std::uint64_t count = std::min(all, affordable);
        Json steps = Json::array();
        for (std::uint64_t step = 0; step <= count; ++step) {
            const std::uint64_t done = step == count ? all : step * all / count;
            scene_.seek(done);
            Json frames = Json::array();
            for (const Layout& layout : layouts_)
                frames.push_back(Json::array({step == count ? layout.whole.frame : paint(layout).frame}));
            steps.push_back({{"label", playback_progress(scene_, done)}, {"frames", std::move(frames)}});
        }
        scene_.state = opening_;
        if (count < all) note(tr("Playback on this page has {} of the {} steps.", grouped(count), grouped(all)));
        return steps;
    }

    Framing framing_of(const Layout& layout, const Selection& selection) const {
        const Highlight& highlight = scene_.highlight(selection.side, true);
        const StageMap& map = layout.whole.map;
        auto [zoomed, shared, starts] = Framing{};
        const bool is_thread = selection.kind == Selection::Kind::Thread;
        for (const GridPlace& grid : map.grids) {
            if (is_thread && grid.side == selection.side && camera_on_block(grid, selection.thread) != Camera{})
                zoomed = selection.thread.block;
        }
        for (const BufferPlace& place : map.buffers) {
            if (place.side != selection.side) continue;
            const bool is_shared = scene_.view(place.side).launch().buffers[place.buffer].space == Space::Shared;
            if ((is_shared || has_arrows_) && place.block != scene_.shared_block(place.side))
                shared = scene_.shared_block(place.side);
            const auto range = std::ranges::find(highlight.elements, place.buffer, &Highlight::Elements::buffer);
            if (place.is_matrix || place.end <= place.first || range == highlight.elements.end() ||
                (range->begin >= place.first && range->begin < place.end))
                continue;
            const std::int64_t shown = place.end - place.first;
            starts[place.name] = range->begin < 0 ? range->begin : range->begin / shown * shown;
        }
        return {zoomed, shared, starts};
    }

    void zoom_to(const Layout& layout, const Selection& thread) {
        for (const GridPlace& grid : layout.whole.map.grids) {
            if (grid.side == thread.side) scene_.state.cameras[""] = camera_on_block(grid, thread.thread);
        }
    }

    /// Once room is short, no new frames are made, and the rings mark what the whole view shows.
    const Stage& stage_for(Layout& layout, const Selection& selection, double share) {
        const Framing framing = framing_of(layout, selection);
        const auto& [zoomed, shared, starts] = framing;
        if (const auto known = layout.framed.find(framing); known != layout.framed.end()) return known->second;
        if (framing == Framing{} || !has_room(share)) return layout.whole;
        scene_.state = opening_;
        if (zoomed) zoom_to(layout, selection);
        scene_.state.shared_block = shared;
        scene_.state.strip_starts = starts;
        const Stage& stage = layout.framed[framing] = paint(layout);
        scene_.state = opening_;
        scene_.state.pinned = selection;
        return stage;
    }

    /// A selection that changes more than rings `is_painted` whole. Others get new frames up to `share` of the room.
    void tell(const Selection& selection, bool is_painted, double share) {
        scene_.state.pinned = selection;
        // Below its two lines of heading, a story is often the same in both runs.
        Json heading = pinned_paragraphs(scene_);
        const auto body = heading.begin() + std::min<std::ptrdiff_t>(std::ssize(heading), 2);
        const std::size_t passage = store_.add_passage(Json(body, heading.end()));
        heading.erase(body, heading.end());
        store_.spend(80);
        Json target{{"text", std::move(heading)}, {"passage", passage}, {"lines", Json::array()}};
        // The page lists the first run's source, and the second may have another.
        for (const Location line : scene_.highlight(selection.side, true).lines) {
            if (selection.side == 0 || has_one_source_) target["lines"].push_back(line_key(line));
        }
        for (Layout& layout : layouts_) {
            if (is_painted) {
                if (selection.kind == Selection::Kind::Thread) zoom_to(layout, selection);
                target["frames"].push_back(Json::array({paint(layout).frame}));
                scene_.state.cameras.clear();
                continue;
            }
            const Stage& stage = stage_for(layout, selection, share);
            const std::size_t rings = store_.add(layout.room, [&](Canvas& canvas) {
                paint_pinned(canvas, scene_, stage.map);
                return PaintedFrame{};
            });
            target["frames"].push_back(Json::array({stage.frame, rings}));
        }
        targets_[key_of(scene_, selection)] = std::move(target);
    }

    void record_findings() {
        const std::vector<Finding>& findings = scene_.trace()->findings;
        for (std::size_t number = 0; number < findings.size() && (targets_.empty() || has_room(0.5)); ++number) {
            if (findings[number].launch.value_or(scene_.launch_number()) == scene_.launch_number())
                tell(Selection::of_finding(number), false, 1);
        }
    }

    /// Those that a reader is likeliest to ask for come first.
    std::vector<ThreadId> threads_to_tell() const {
        const Launch& launch = scene_.view().launch();
        std::vector<ThreadId> threads;
        for (const Finding& finding : scene_.trace()->findings) {
            for (std::size_t at = 0;
                 finding.launch == scene_.launch_number() && at < std::min<std::size_t>(finding.threads.size(), 4);
                 ++at)
                threads.push_back(finding.threads[at]);
        }
        threads.push_back({launch.stories.empty() ? 0 : launch.stories.front().block, 0});
        for (const ThreadState state : {ThreadState::Faulted, ThreadState::Stopped}) {
            if (const std::optional<ThreadId> id = scene_.view().first_thread(state)) threads.push_back(*id);
        }
        std::vector<std::uint64_t> blocks;
        blocks.reserve(threads.size());
        for (const ThreadId id : threads) blocks.push_back(id.block);
        blocks.push_back(launch.grid.count() - 1);
        for (std::size_t at = 0; at < std::min<std::size_t>(launch.stories.size(), most_told_); ++at)
            blocks.push_back(launch.stories[at].block);
        // Where few steps were recorded, a small launch still has each thread's first accesses to tell.
        for (std::uint64_t block = 0; thread_total(launch) <= most_told_ && block < launch.grid.count(); ++block)
            blocks.push_back(block);
        std::set<std::uint64_t> taken;
        for (const std::uint64_t block : blocks) {
            if (threads.size() > 2 * most_told_ || !taken.insert(block).second) continue;
            for (std::uint32_t thread = 0; thread < launch.block.count(); ++thread) threads.push_back({block, thread});
        }
        return threads;
    }

    void record_threads(double share) {
        if (!scene_.view().has_grid()) return;
        const std::vector<ThreadId> threads = threads_to_tell();
        for (const ThreadId id : threads) {
            for (std::size_t side = 0; side < scene_.side_count(); ++side) {
                const Launch& launch = scene_.view(side).launch();
                const bool exists =
                    scene_.view(side).has_grid() && id.block < launch.grid.count() && id.thread < launch.block.count();
                const bool is_full = told_.size() >= most_told_ || (told_.size() >= 8 && !has_room(share));
                if (!exists || is_full || !told_.emplace(side, id).second) continue;
                tell(Selection::of_thread(id, side), has_arrows_ && has_room(share * 0.7),
                     told_.size() <= 8 ? 2 : share * 0.85);
                if (const BlockStory* story = launch.story_of(id.block)) store_.spend(story->events.size() / 256);
            }
        }
        const auto told =
            static_cast<std::uint64_t>(std::ranges::count(told_, 0U, &std::pair<std::size_t, ThreadId>::first));
        const std::uint64_t all = thread_total(scene_.view().launch());
        if (told < all)
            note(tr("This page tells of {} of the {} threads. The gridlens window tells of them all.", grouped(told),
                    grouped(all)));
    }

    /// The stops along each long strip, and then those that the wide layout's frames show.
    void record_elements(double share) {
        std::uint64_t told = 0;
        bool is_short = false;
        const auto tell_row = [&](const BufferPlace& place, const HitRow& row) {
            for (const std::int64_t element : row.numbers) {
                if (targets_.contains(row.prefix + std::to_string(element))) continue;
                is_short = is_short || ++told > most_told_ || !has_room(share);
                if (is_short) return;
                tell(Selection::of_element(place.name, element, place.block, place.side), false, share);
                store_.spend((events_ + scene_.view(place.side).launch().blocks.size()) / 64);
            }
        };
        for (const Layout& layout : layouts_) {
            for (const OverviewPlace& bar : layout.whole.map.overviews) {
                const auto [place, row] = overview_hits(scene_, layout.whole.map, bar);
                tell_row(*place, row);
            }
        }
        std::vector<const Stage*> stages{&layouts_.back().whole};
        for (const auto& [framing, stage] : layouts_.back().framed) stages.push_back(&stage);
        for (const Stage* stage : stages) {
            for (const BufferPlace& place : stage->map.buffers) {
                std::vector<HitRow> rows;
                if (!is_short) add_buffer_hits(rows, scene_, place);
                for (const HitRow& row : rows) tell_row(place, row);
            }
        }
        if (is_short) note(tr("Some elements have no details on this page."));
    }

    void record_lines(double share) {
        for (const LineCount& line : scene_.view().launch().lines) {
            const bool dims = line.threads < thread_total(scene_.view().launch());
            if (!dims || has_room(share)) tell(Selection::of_line({line.file, line.line}), dims, share);
        }
    }

    /// For a click on what was left out, with a way to the first few blocks that were not.
    Json untold_paragraphs() const {
        constexpr std::size_t most_offers = 8;
        Json text =
            Json::array({paragraph_of("title", &Theme::text, tr("Not on this page")),
                         paragraph_of("words", &Theme::muted,
                                      tr("That was left out to keep the page small. The gridlens window has it."))});
        std::set<std::uint64_t> blocks;
        for (const auto& [side, id] : told_) {
            const Launch& launch = scene_.view(side).launch();
            if (blocks.size() == most_offers || !blocks.insert(id.block).second) continue;
            if (blocks.size() == 1)
                text.push_back(paragraph_of("chapter", &Theme::text, tr("Some threads that are here")));
            text.push_back(
                paragraph_of("words", &Theme::accent, thread_name(launch, id), thread_key(launch, id, side)));
        }
        return text;
    }

    void note(const std::string& text) { notes_.push_back(paragraph_of("small", &Theme::muted, text)); }

    FrameStore& store_;
    Scene& scene_;
    std::size_t start_, room_, most_told_, events_ = 0;
    const ViewState opening_;
    std::array<Layout, page_widths.size()> layouts_;
    bool has_arrows_ = false, has_one_source_ = true;
    std::set<std::pair<std::size_t, ThreadId>> told_;
    Json targets_ = Json::object(), notes_ = Json::array();
};

} // namespace

Json stage_view(FrameStore& store, Scene& scene, std::size_t ceiling, std::size_t most_told) {
    return StageRecorder(store, scene, ceiling, most_told).record();
}

} // namespace gridlens::view
