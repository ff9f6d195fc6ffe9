#include "app/ui/cost_panel.h"

#include "app/options/values.h"
#include "app/scene/cost_view.h"
#include "app/ui/panels.h"
#include "sim/describe/cost_advice.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float cost_row_height = 28, cost_row_gap = 6;

constexpr auto choose_request = [](Session& session, std::uint32_t site, const RequestChoice& choice) {
    session.scene.state.cost.site = site;
    session.scene.state.cost.request = choice;
    session.record_missing_detail();
};

constexpr auto choose_worst = [](ViewState& state, std::uint32_t site) {
    state.cost.site = site;
    state.cost.request.reset();
};

/// A caption, and a number from `least` to `most` that can be stepped or typed. Returns a new one.
std::optional<std::uint64_t> stepper(Workspace& work, ButtonRow& row, const std::string& name,
                                     const std::string& caption, std::uint64_t value, std::uint64_t least,
                                     std::uint64_t most) {
    Ui& ui = work.ui;
    std::optional<std::uint64_t> chosen;
    row.caption(caption);
    if (row.add(name + " back", "←", {Emphasis::Quiet})) chosen = value > least ? value - 1 : most;
    const Rect field = row.line.cut_left(ui.canvas().width(std::to_string(most), code_font) + 26, row.gap);
    if (const auto typed = text_field(ui, name, field, std::to_string(value), {Align::Centre}))
        work.attempt([&] { chosen = command::parse_count(*typed, least, most); });
    if (row.add(name + " on", "→", {Emphasis::Quiet})) chosen = value < most ? value + 1 : least;
    row.line.cut_left(14);
    return chosen;
}

void draw_access_choice(Workspace& work, Rect line, const ShownRequest& shown) {
    constexpr std::array verbs{tr_later("read {}"), tr_later("write {}"), tr_later("update {}")};
    const Program& program = work.scene.trace()->program;
    const std::vector<const SiteCost*>& sites = shown.lines[*shown.line].sites;
    std::vector<std::string> labels;
    float width = 0;
    for (const SiteCost* site : sites) {
        const auto verb = std::min(static_cast<std::size_t>(program.sites.at(site->worst.site).kind), verbs.size() - 1);
        labels.push_back(tr(verbs[verb], access_text(program, work.scene.view().launch(), site->worst)));
        width += button_width(work.ui, labels.back()) + cost_row_gap;
    }
    ButtonRow row{work.ui, line};
    if (width <= line.w) {
        for (std::size_t at = 0; at < sites.size(); ++at) {
            if (row.add(fmt::format("access {}", at), labels[at], chosen_if(sites[at] == shown.site)))
                work.ask(choose_worst, sites[at]->worst.site);
        }
        return;
    }
    const std::size_t current = std::ranges::find(sites, shown.site) - sites.begin();
    const bool opens = row.add("accesses", labels[current], {.opens_menu = true});
    row.caption(tr("one of this line's {} accesses", sites.size()));
    Popup menu(work.ui, "access menu", opens, below(row.last, 440));
    for (std::size_t at = 0; menu && at < sites.size(); ++at) {
        if (menu.item(fmt::format("access {}", at), labels[at], at == current,
                      mean_cost_text(unit_of(sites[at]->worst.kind), sites[at]->totals))) {
            work.ask(choose_worst, sites[at]->worst.site);
        }
    }
}

void draw_request_steppers(Workspace& work, Rect line, const ShownRequest& shown) {
    const Launch& launch = work.scene.view().launch();
    const std::uint32_t site = shown.site->worst.site;
    const auto go_to = [&](const RequestChoice& choice) { work.ask(choose_request, site, choice); };
    ButtonRow row{work.ui, line, false, 3};
    RequestChoice choice = shown.choice;
    const std::uint64_t last_block = launch.grid.count() - 1, last_warp = (launch.block.count() - 1) / warp_size;
    if (const auto block = last_block == 0
                               ? std::nullopt
                               : stepper(work, row, "cost block", tr("Block"), choice.block, 0, last_block)) {
        choice.block = *block;
        go_to(choice);
    }
    if (const auto warp =
            last_warp == 0 ? std::nullopt : stepper(work, row, "cost warp", tr("Warp"), choice.warp, 0, last_warp)) {
        choice.warp = static_cast<std::uint32_t>(*warp);
        go_to(choice);
    }
    if (shown.place < shown.of_warp.size() && shown.of_warp.size() > 1) {
        const auto place = stepper(work, row, "cost request", tr("Request"), shown.place + 1, 1, shown.of_warp.size());
        if (place) go_to(choice_of(shown.of_warp, shown.of_warp[*place - 1]));
    }
    row.gap = cost_row_gap;
    const bool is_in_focus = work.session.request().focus == Focus{work.scene.launch_number(), choice.block};
    if (!shown.has_whole_block && !is_in_focus && work.can_change() &&
        row.add("cost record", tr("Record all"),
                {Emphasis::Quiet, tr("Runs again, and keeps every request of this block.")})) {
        go_to(choice);
    }
    if (!shown.is_worst && row.add("cost worst", tr("Back to the worst"), {Emphasis::Quiet}))
        work.ask(choose_worst, site);
}

void draw_occupancy_controls(Workspace& work, Rect line) {
    Ui& ui = work.ui;
    const GpuModel& current = shown_gpu_model(work.scene);
    ButtonRow row{ui, line};
    row.caption(tr("GPU"));
    const bool opens = row.add("gpu model", current.label, {.opens_menu = true});
    const Rect menu_place = below(row.last, 260);
    line.cut_left(18);
    row.caption(tr("Registers a thread"));
    const std::uint32_t registers = shown_registers(work.scene);
    const auto set_registers = [](ViewState& state, std::uint64_t count) {
        state.cost.registers = static_cast<std::uint32_t>(count);
    };
    if (const auto moved = slider(ui, "registers slider", line.cut_left(std::clamp(line.w - 150, 60.0F, 260.0F), 6),
                                  (registers - 1.0) / (most_registers - 1)))
        work.ask(set_registers, static_cast<std::uint64_t>(1 + std::lround(*moved * (most_registers - 1))));
    if (const auto typed =
            text_field(ui, "registers", line.cut_left(54, 10), std::to_string(registers), {Align::Centre}))
        work.attempt([&] { work.ask(set_registers, command::parse_count(*typed, 1, most_registers)); });
    if (work.scene.state.cost.registers != 0 && row.add("registers reset", tr("Reset"), {Emphasis::Quiet}))
        work.ask(set_registers, std::uint64_t{0});

    Popup menu(ui, "gpu model menu", opens, menu_place);
    for (const GpuModel& model : gpu_models()) {
        if (!menu || !menu.item(fmt::format("gpu model {}", model.name), model.label, &model == &current,
                                fmt::format("sm_{}", model.capability)))
            continue;
        work.ask(
            [](Session& session, const std::string& name) {
                session.scene.state.cost.gpu_model = name;
                if (session.can_run() && session.request().device == DeviceKind::Cpu) session.change().gpu_model = name;
            },
            std::string(model.name));
    }
}

void draw_cost_tabs(Workspace& work, Rect line) {
    ButtonRow row{work.ui, line};
    if (row.add("costs", tr("← Grid"), {.tip = tr("Back to the blocks and threads (M)")}))
        work.ask([](ViewState& state) { toggle_costs(state); });
    line.cut_left(14);
    for (const CostPage page : cost_pages) {
        if (row.add(fmt::format("cost page {}", static_cast<int>(page)), cost_page_name(page),
                    chosen_if(page == work.scene.state.cost.page)))
            work.ask([](ViewState& state, CostPage to) { state.cost.page = to; }, page);
    }
}

bool is_row_clicked(Ui& ui, const std::string& name, Rect box) {
    const Pointer pointer = ui.pointer(name, box);
    if (pointer.hovered) ui.canvas().outline(box, ui.theme().border, 4);
    return pointer.released;
}

} // namespace

bool shows_costs(const Workspace& work) {
    return work.scene.state.cost.page && work.has_launch() && !work.scene.state.result_hidden;
}

void toggle_costs(ViewState& state) {
    state.cost.page = state.cost.page ? std::nullopt : std::optional(CostPage::Warp);
}

void draw_cost_panel(Workspace& work, Rect box) {
    Ui& ui = work.ui;
    const Launch& launch = work.scene.view().launch();
    const CostPage page = *work.scene.state.cost.page;
    {
        const PanelArea top(ui, "cost tabs", {box.x - 8, box.y - 8, box.w + 16, box.h + 8}, {8, 8}, false);
        draw_notices(work, box);
        draw_cost_tabs(work, box.cut_top(control_height - 2, 10));
    }
    PanelArea region(ui, fmt::format("cost page {}", static_cast<int>(page)).c_str(), box.grown(8, 0), {8, 0});
    if (!launch.cost && work.session.is_busy() && page != CostPage::Occupancy)
        return paint_cost_heading(ui.canvas(), region.flow, tr("Counting…"), tr("The program is running again."));
    CostMap map{page == CostPage::Warp ? 2 * cost_row_height + cost_row_gap : cost_row_height};
    paint_cost_page(ui.canvas(), region.flow, work.scene, page,
                    work.can_change() ? work.what_if().block() : launch.block, map);
    if (work.session.is_stale()) return draw_veil(work, box);
    for (const auto& [row, where] : map.lines) {
        if (is_row_clicked(ui, fmt::format("cost line {} {}", where.file, where.line), row))
            work.ask(&Actions::follow, Selection::of_line(where));
    }
    for (const auto& [row, number] : map.launches) {
        if (is_row_clicked(ui, fmt::format("cost launch {}", number), row)) work.ask(&Session::show_launch, number);
    }
    if (map.controls.empty()) return;
    if (page == CostPage::Occupancy) return draw_occupancy_controls(work, map.controls);
    const Rect accesses = map.controls.cut_top(cost_row_height, cost_row_gap);
    draw_request_steppers(work, map.controls, *map.shown);
    draw_access_choice(work, accesses, *map.shown);
}

void draw_cost_totals(Workspace& work, Rect box) {
    PanelArea region(work.ui, "cost totals", panel(work.ui, box), {panel_padding, 14});
    Canvas& canvas = work.ui.canvas();
    const Theme& theme = canvas.theme();
    const Program& program = work.scene.trace()->program;
    const Launch& launch = work.scene.view().launch();
    if (counted_cost(launch) == nullptr) return;
    Rect& flow = region.flow;
    canvas.paragraph(flow, tr("The whole launch"), strong_font, theme.text);
    flow.cut_top(6);
    const CostAdvice advice = advise_on_launch(program, launch);
    canvas.paragraph(flow, advice.text, body_font, advice.cause.empty() ? theme.good : theme.warning);
    if (advice.site != nullptr) {
        const Location where = program.sites.at(advice.site->worst.site).where;
        flow.cut_top(6);
        if (where.line != 0 && wide_button(work.ui, "cost worst line", flow, tr("Show line {}", where.line))) {
            work.ask([](ViewState& state) { state.cost.page = CostPage::Warp; });
            work.ask(choose_worst, advice.site->worst.site);
            work.ask(&Actions::follow, Selection::of_line(where));
        }
    }
    for (const CostPart& part : cost_parts(*launch.cost)) {
        flow.cut_top(12);
        canvas.paragraph(flow, part.name, strong_font, theme.text);
        canvas.paragraph(flow, part.amount, body_font, is_wasteful(part.totals) ? theme.warning : theme.text);
        canvas.paragraph(flow, part.detail, small_font, theme.muted);
    }
    for (const BufferCost& buffer : launch.cost->buffers) {
        if (buffer.most_atomics < 2) continue;
        canvas.paragraph(flow,
                         tr("One element of {} is updated {} times.", launch.buffers.at(buffer.buffer).name,
                            grouped(buffer.most_atomics)),
                         small_font, theme.muted);
    }
}

bool handle_cost_key(Actions& act, const Keystroke& stroke, char32_t letter) {
    ViewState& state = act.scene.state;
    if (letter == 'm') toggle_costs(state);
    if (letter == 'm' || !shows_costs(act.work)) return letter == 'm';
    if (letter == 'k')
        state.cost.page = cost_pages[(static_cast<std::size_t>(*state.cost.page) + 1) % cost_pages.size()];
    if (stroke.key != Key::Left && stroke.key != Key::Right) return letter == 'k';

    const Launch& launch = act.scene.view().launch();
    if (state.cost.page != CostPage::Warp || counted_cost(launch) == nullptr) return true;
    const ShownRequest shown = find_shown_request(act.scene.trace()->program, launch, state.cost, state.pinned);
    if (shown.of_site.empty()) return true;
    const bool is_recorded = shown.place < shown.of_warp.size();
    const std::ptrdiff_t at = shown.of_warp.data() - shown.of_site.data() + static_cast<std::ptrdiff_t>(shown.place);
    const std::ptrdiff_t next = stroke.key == Key::Left ? at - 1 : is_recorded ? at + 1 : at;
    const WarpRequest& request = shown.of_site[std::clamp<std::ptrdiff_t>(next, 0, std::ssize(shown.of_site) - 1)];
    choose_request(act.session, request.site, choice_of(shown.of_site, request));
    return true;
}

float source_cost_width(const Canvas& canvas) {
    return canvas.width(mean_cost_text(CostUnit::Sectors, {.requests = 10, .cost = 155}), small_font) + 14;
}

void paint_source_cost(Canvas& canvas, Rect box, const Program& program, const Launch& launch, Location line) {
    const LaunchCost* cost = counted_cost(launch);
    if (cost == nullptr) return;
    LineCost own;
    for (const LineLanes& lanes : cost->lines) {
        if (on_same_line({lanes.file, lanes.line}, line)) own.lanes = lanes;
    }
    for (const SiteCost* site : all_sites(*cost).sites) {
        if (on_same_line(program.sites.at(site->worst.site).where, line)) own.sites.push_back(site);
    }
    LineNote note = line_note(own, false);
    if (canvas.width(note.text, small_font) > box.w) note = line_note(own, true);
    const Theme& theme = canvas.theme();
    canvas.text(box.right_middle(), note.text, small_font,
                note.is_wasteful    ? theme.warning
                : own.sites.empty() ? theme.muted
                                    : theme.good,
                Align::Right);
}

} // namespace gridlens::view
