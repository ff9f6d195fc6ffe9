#include "app/scene/grid_painter.h"
#include "app/scene/stage.h"
#include "app/ui/cost_panel.h"
#include "app/ui/panels.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr double zoom_a_notch = 1.45;

void place_camera(Workspace& work, const std::string& name, Camera camera) {
    work.ask([](ViewState& state, const std::string& of, Camera to) { state.cameras[of] = to; }, name, camera);
}

void start_strip(Workspace& work, const std::string& name, std::int64_t first) {
    work.ask([](ViewState& state, const std::string& of, std::int64_t at) { state.strip_starts[of] = at; }, name,
             first);
}

void scroll_strips(Workspace& work, float scroll) {
    if (scroll != work.scene.state.scroll) work.ask([](ViewState& state, float to) { state.scroll = to; }, scroll);
}

/// The threads of a small launch, and the first elements on view.
void describe_cells(Ui& ui, const StageMap& map) {
    for (const GridPlace& grid : map.grids) {
        const std::uint64_t blocks = grid.layout.grid.count(), threads = grid.layout.block.count();
        for (std::uint32_t flat = 0; grid.side == 0 && blocks <= 256 / threads && flat < blocks * threads; ++flat) {
            const ThreadId id{flat / threads, static_cast<std::uint32_t>(flat % threads)};
            ui.describe(fmt::format("thread {} {}", id.block, id.thread), grid.thread_box(id));
        }
    }
    for (const BufferPlace& place : map.buffers) {
        for (std::int64_t element = place.first; element < std::min(place.end, place.first + 64); ++element) {
            ui.describe(fmt::format("element {} {} {}", place.side, place.name, element), place.element_box(element));
        }
    }
}

} // namespace

void StagePanel::aim(const Viewport& seen, const std::string& name, Point about, double factor) {
    Viewport viewport = seen;
    if (targets_.contains(name)) viewport.camera = targets_[name];
    targets_[name] = viewport.zoomed(about, factor);
}

void StagePanel::move_cameras(Workspace& work) {
    if (map_.grids.empty()) return targets_.clear();
    const GridPlace& grid = map_.grids[std::min(work.scene.state.pinned.side, map_.grids.size() - 1)];
    if (const std::optional<ThreadId> id = std::exchange(work.wants_thread, {});
        id && id->block < grid.layout.grid.count()) {
        targets_[""] = grid.viewport.showing(grid.layout.spot_of(*id));
    }
    const double factor = std::exchange(work.wants_zoom, 1);
    if (factor == 0) {
        for (const auto& [name, camera] : work.scene.state.cameras) targets_[name] = {};
    } else if (factor != 1) {
        const std::vector<ThreadId>& threads = work.scene.highlight(grid.side, true).threads;
        const Point selected = threads.empty() ? Point{-1, -1} : grid.thread_box(threads[0]).centre();
        const Rect whole =
            grid.viewport.box(0, 0, grid.layout.x.size(), grid.layout.y.size()).within(grid.viewport.area);
        aim(grid.viewport, "", grid.viewport.area.contains(selected) ? selected : whole.centre(), factor);
    }
    const double passed = std::min(now() - moved_at_, 0.25);
    moved_at_ = now();
    std::erase_if(targets_, [&](const auto& target) {
        const Camera camera =
            approach(work.scene.state.camera(target.first), target.second, 1 - std::exp(-passed * 14));
        place_camera(work, target.first, camera);
        return camera == target.second;
    });
}

void StagePanel::steer_strips(Workspace& work, const Pointer& pointer) {
    const Point mouse = work.ui.input.mouse, wheel = work.ui.input.wheel;
    for (const PhasePlace& phase : map_.phases) {
        if (pointer.clicked && phase.box.contains(mouse))
            work.ask([](ViewState& state, std::uint32_t shown) { state.phase = shown; }, phase.phase);
    }
    const Rect bar{map_.strips.right() - 8, map_.strips.y, 16, map_.strips.h};
    if (pointer.held && map_.most_scroll > 0 && bar.contains(pressed_at_)) {
        return scroll_strips(work, std::clamp((mouse.y - bar.y) / bar.h, 0.0F, 1.0F) * map_.most_scroll);
    }
    if (pointer.hovered && map_.strips.contains(mouse))
        scroll_strips(work, std::clamp(work.scene.state.scroll - wheel.y * 40, 0.0F, map_.most_scroll));
    const auto under = std::ranges::find_if(
        map_.buffers, [&](const BufferPlace& place) { return place.viewport.area.contains(mouse); });
    for (const OverviewPlace& overview : map_.overviews) {
        const double length = static_cast<double>(overview.end - overview.begin);
        if (pointer.held && overview.box.grown(4).contains(pressed_at_)) {
            const double share = std::clamp((mouse.x - overview.box.x) / overview.box.w, 0.0F, 1.0F);
            start_strip(work, overview.name,
                        overview.begin + static_cast<std::int64_t>(share * length) - overview.shown / 2);
        }
        const float turned = wheel.x + (map_.most_scroll > 0 ? 0 : wheel.y);
        if (pointer.hovered && turned != 0 && under != map_.buffers.end() && under->name == overview.name) {
            start_strip(work, overview.name,
                        overview.first - std::lround(std::copysign(std::max(std::abs(turned) * 4, 1.0F), turned)));
        }
    }
}

void StagePanel::steer(Workspace& work, const Pointer& pointer) {
    const Point mouse = work.ui.input.mouse, moved = work.ui.mouse_movement();
    if (pointer.pressed) pressed_at_ = mouse;
    const auto steer_one = [&](const Viewport& viewport, const std::string& name) {
        if (pointer.hovered && viewport.area.contains(mouse) && work.ui.input.wheel.y != 0) {
            aim(viewport, name, mouse, std::pow(zoom_a_notch, work.ui.input.wheel.y));
        }
        if (pointer.held && !pointer.pressed && viewport.area.contains(pressed_at_) && (moved.x != 0 || moved.y != 0)) {
            place_camera(work, name, viewport.panned(moved));
            targets_.erase(name);
        }
    };
    for (const GridPlace& grid : map_.grids) steer_one(grid.viewport, "");
    for (const BufferPlace& place : map_.buffers) {
        if (place.is_matrix) steer_one(place.viewport, place.name);
    }
    steer_strips(work, pointer);
}

void StagePanel::point(Workspace& work, const Pointer& pointer) {
    const Point mouse = work.ui.input.mouse;
    if (!pointer.hovered || work.scene.state.result_hidden || (pointer.held && !pointer.pressed) || !targets_.empty())
        return;
    Selection under = map_.pick(mouse);
    for (const GridPlace& grid : map_.grids) {
        if (!grid.viewport.area.grown(9).contains(mouse)) continue;
        if (const std::optional<ThreadId> fault = fault_near(work.scene, grid, mouse))
            under = Selection::of_thread(*fault, grid.side);
    }
    work.pointed = under;
    if (under.kind != Selection::Kind::None && under != work.scene.state.pinned)
        work.ui.tooltip(short_details(work.scene, under));
    const auto is_under = [&](const auto& place) { return place.box.grown(4).contains(mouse); };
    if (pointer.double_clicked && under.kind == Selection::Kind::Thread) work.wants_thread = under.thread;
    if (!pointer.clicked || std::ranges::any_of(map_.overviews, is_under) || std::ranges::any_of(map_.phases, is_under))
        return;
    work.ask(&Session::pin, under);
    // The strip that was clicked stays where it is.
    for (const OverviewPlace& overview : map_.overviews) {
        if (overview.name == under.buffer) start_strip(work, overview.name, overview.first);
    }
}

void StagePanel::draw_toolbar(Workspace& work, Rect line) {
    Ui& ui = work.ui;
    const float right = line.right();
    line = line.grown(0, -1);
    ButtonRow row{ui, line, true, 4};
    const bool is_zoomed =
        std::ranges::any_of(work.scene.state.cameras, [](const auto& camera) { return camera.second.zoom > 1; });
    if (row.add("zoom in", "+", {Emphasis::Quiet, tr("Zoom in. The wheel zooms too, and a drag pans.")}))
        work.wants_zoom = 2;
    if (is_zoomed && row.add("zoom out", "−", {Emphasis::Quiet})) work.wants_zoom = 0.5;
    if (is_zoomed && row.add("zoom fit", tr("Whole grid"), {Emphasis::Quiet})) work.wants_zoom = 0;
    if (row.add("costs", tr("Costs"),
                {Emphasis::Quiet, tr("Why it is fast or slow: memory, idle lanes and occupancy (M)")}))
        work.ask([](ViewState& state) { toggle_costs(state); });
    const bool go_to = row.add("go to", tr("Go to"), {Emphasis::Quiet, "", true});
    go_to_.draw(work, row.last, std::exchange(work.wants_go_to, false) || go_to);

    const LaunchView& view = work.scene.view();
    const bool colours =
        row.add("colour", tr("Colour: {}", tr(colour_rule(work.scene.colour(0)).label)), {Emphasis::Quiet, "", true});
    toolbar_width_ = right - line.right() + 6;
    Popup menu(ui, "colour menu", colours, below(row.last, 280));
    if (!menu) return;
    for (const ColourMode mode : colour_modes()) {
        const ColourRule& rule = colour_rule(mode);
        if ((view.supports(mode) || (rule.needs_costs && work.can_change())) &&
            menu.item(fmt::format("colour {}", rule.name), tr("By {}", tr(rule.label)), mode == work.scene.colour(0))) {
            work.ask(
                [](Session& session, ColourMode chosen) {
                    session.scene.state.colour = chosen;
                    if (colour_rule(chosen).scale == ColourScale::Values) session.record_missing_detail();
                },
                mode);
        }
    }
    const std::vector<Buffer>& buffers = view.launch().buffers;
    for (std::size_t number = 0; number < buffers.size() && work.can_change(); ++number) {
        const Buffer& buffer = buffers[number];
        if (buffer.space != Space::Global || number == view.launch().colour_buffer ||
            (!buffer.is_read && !buffer.is_written))
            continue;
        if (!menu.item(fmt::format("colour buffer {}", number), tr("By element of {}", buffer.name))) continue;
        work.ask(
            [](Session& session, const std::string& name) {
                session.change_launch().colour_buffer = name;
                session.scene.state.colour = ColourMode::Element;
            },
            buffer.name);
    }
}

void StagePanel::draw(Workspace& work, Rect box) {
    Ui& ui = work.ui;
    PanelArea region(ui, "stage", box.grown(8), {8, 8}, false);
    draw_notices(work, box);
    if (!work.has_launch()) {
        map_ = {};
        return draw_empty_stage(work, box);
    }
    if (work.scene.state.cameras.empty()) targets_.clear(); // The launch has another shape now.
    map_ = paint_stage(ui.canvas(), box, work.scene, {.toolbar_width = work.presenting ? 0 : toolbar_width_});
    if (work.session.is_stale()) return draw_veil(work, box);
    if (!work.presenting && !map_.grids.empty()) draw_toolbar(work, map_.toolbar);
    if (work.presenting && !map_.grids.empty()) go_to_.draw(work, map_.toolbar, std::exchange(work.wants_go_to, false));
    const Pointer pointer = ui.pointer("stage area", box);
    point(work, pointer);
    const bool was_moving = !targets_.empty();
    steer(work, pointer);
    if (!was_moving) moved_at_ = now() - 0.016;
    move_cameras(work);
    if (ui.keep_description) describe_cells(ui, map_);
}

} // namespace gridlens::view
