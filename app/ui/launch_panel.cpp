#include "app/options/values.h"
#include "app/ui/panels.h"
#include "app/ui/setup_dialog.h"

#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float row_height = 33, label_share = 0.34F, least_label = 132, narrow_panel = 380;
constexpr Font label_font{Face::Text, 14.5};
constexpr std::array<std::uint32_t Dim3::*, 3> axes{&Dim3::x, &Dim3::y, &Dim3::z};

Rect labelled_row(Ui& ui, Rect& flow, std::string_view label) {
    Rect row = flow.cut_top(row_height).grown(0, -3);
    ui.canvas().text_in(row.cut_left(std::max(row.w * label_share, least_label), 4), label, label_font,
                        ui.theme().muted);
    return row;
}

std::optional<std::string> text_row(Ui& ui, Rect& flow, const std::string& name, std::string_view label,
                                    const std::string& value) {
    return text_field(ui, name, labelled_row(ui, flow, label), value);
}

std::string fit_text(const Extents& extents, Dim3 grid, Dim3 block) {
    const Dim3 fitted = fitted_grid(extents, grid, block);
    if (extents[1].length == 0 && extents[2].length == 0) {
        return tr("Fit the grid to the data: ceil({} / {}) = {}", extents[0].length,
                  extents[0].tile != 0 ? extents[0].tile : block.x, fitted.x);
    }
    return tr("Fit the grid to the data: {} × {}{} blocks", fitted.x, fitted.y,
              fitted.z > 1 ? fmt::format(" × {}", fitted.z) : "");
}

void draw_switches(Workspace& work, Rect& flow) {
    const AskedLaunch what_if = work.what_if();
    if (const std::optional<Extents> extents = what_if.extents(); extents && work.scene.view().has_grid()) {
        const bool is_fitted = what_if.is_fitted();
        if (check_box(work.ui, "fit", flow, fit_text(*extents, what_if.grid(), what_if.block()), is_fitted)) {
            work.keeps_fit = !is_fitted;
            if (!is_fitted) work.ask(&WhatIf::fit_grid);
        }
    }
    const std::vector<std::uint32_t> guards = what_if.guards();
    const bool is_off = std::ranges::any_of(guards, [&](std::uint32_t site) { return what_if.is_off(site); });
    const std::string label = trn("What if the guard were missing?", "What if the guards were missing?", guards.size());
    if (!guards.empty() && check_box(work.ui, "guards", flow, label, is_off)) work.ask(&WhatIf::toggle_guards);
}

/// At first, only the first two that are numbers, side by side if there is room.
void draw_macros(Workspace& work, Rect& flow, bool all) {
    const std::vector<Macro>& macros = work.scene.trace()->program.macros;
    const bool is_paired = !all && flow.w >= narrow_panel;
    Rect row;
    for (std::size_t number = 0, shown = 0; number < macros.size() && (all || shown < 2); ++number) {
        const Macro& macro = macros[number];
        if (!all && macro.value.find_first_of("0123456789") > 1) continue;
        if (shown++ == 0 || !is_paired) row = flow.cut_top(row_height).grown(0, -3);
        Rect box = is_paired ? row.cut_left(flow.w / 2 - 6, 12) : row;
        const float width =
            std::clamp(work.ui.canvas().width(work.what_if().macro(macro), code_font) + 24, 62.0F, 112.0F);
        const Rect field = box.cut_right(all ? box.w / 2 : width, 4);
        const std::string label = "#define " + macro.name;
        work.ui.canvas().text_in(box, work.ui.canvas().width(label, label_font) <= box.w ? label : macro.name,
                                 label_font, work.ui.theme().muted);
        const auto typed = text_field(work.ui, fmt::format("macro {}", number), field, work.what_if().macro(macro));
        if (typed) work.ask(&WhatIf::set_macro, macro, *typed);
    }
}

/// A labelled row of buttons. Returns the one that was clicked.
std::optional<std::size_t> choice_row(Ui& ui, Rect& flow, const std::string& name, std::string_view label,
                                      const std::vector<std::string>& choices, std::size_t chosen) {
    Rect row = labelled_row(ui, flow, label);
    const float width = (row.w + 4) / static_cast<float>(choices.size()) - 4;
    std::optional<std::size_t> clicked;
    for (std::size_t number = 0; number < choices.size(); ++number) {
        if (button(ui, fmt::format("{} {}", name, number), row.cut_left(width, 4), choices[number],
                   chosen_if(number == chosen)))
            clicked = number;
    }
    return clicked;
}

/// Shown even when no launch could start, since a wrong argument may be why.
void draw_bare_choices(Workspace& work, Rect& flow) {
    const Program& program = work.session.latest()->program;
    if (program.has_main || program.kernels.size() < 2) return;
    const std::string current =
        work.has_launch() ? work.scene.trace()->program.kernels.at(work.scene.view().launch().kernel).name : "…";
    const Rect box = labelled_row(work.ui, flow, tr("Kernel"));
    Popup menu(work.ui, "kernels menu", button(work.ui, "kernels", box, current, {.opens_menu = true}),
               {box.right() + 8, 100, 320, 0});
    for (std::size_t number = 0; menu && number < program.kernels.size(); ++number) {
        const std::string& name = program.kernels[number].name;
        if (!menu.item(fmt::format("kernel {}", number), name, name == current)) continue;
        work.ask(
            [](Session& session, const std::string& kernel) {
                session.change().bare = {.kernel = kernel};
                session.change().changes.clear();
            },
            name);
    }
}

} // namespace

/// A slider and a field. The slider is finer at its low end.
std::optional<std::string> LaunchPanel::number_control(Workspace& work, Rect row, const std::string& name,
                                                       const std::string& value, double least, double limit,
                                                       bool is_whole) {
    Ui& ui = work.ui;
    const double number = std::strtod(value.c_str(), nullptr);
    auto& [low, high] = ranges_.try_emplace(name, least, least).first->second;
    if (std::isfinite(number) && (high == low || number > high || number < low)) {
        low = std::min(least, 4 * number);
        high = std::min(is_whole ? std::max(4 * number, 32.0) : std::max(4 * std::abs(number), 1.0), limit);
    }
    const float field_width =
        std::max(ui.canvas().width(fmt::format("{:.0f}", high), code_font) + 16, !is_whole     ? 76.0F
                                                                                 : row.w > 150 ? 50.0F
                                                                                               : 30.0F);
    std::optional<std::string> typed = text_field(ui, name + " value", row.cut_right(std::min(field_width, 110.0F), 4),
                                                  value, {.align = Align::Right, .is_quiet = true});
    const double share = high > low && number > low ? (number - low) / (high - low) : 0;
    const std::optional<double> moved = slider(ui, name, row, std::sqrt(share));
    if (!moved) return typed;
    const double wanted = low + *moved * *moved * (high - low);
    const std::string text = is_whole ? fmt::format("{:.0f}", wanted) : fmt::format("{:.3g}", wanted);
    return text == value ? std::nullopt : std::optional(text);
}

void LaunchPanel::draw_arguments(Workspace& work, Rect& flow) {
    const AskedLaunch what_if = work.what_if();
    const Program& program = work.scene.trace()->program;
    const std::vector<Parameter>& parameters = program.kernels.at(work.scene.view().launch().kernel).parameters;
    const Extents extents = what_if.extents().value_or(Extents{});
    for (std::size_t number = 0; number < parameters.size(); ++number) {
        const Parameter& parameter = parameters[number];
        const Scalar scalar = parameter.type.scalar();
        const std::string name = fmt::format("argument {}", number), value = what_if.argument(number);
        std::optional<std::string> changed;
        if (parameter.is_pointer || scalar == Scalar::Opaque || scalar == Scalar::Bool) {
            if (program.has_main && (parameter.is_pointer || scalar == Scalar::Opaque)) continue;
            const Rect row{flow.x, flow.y, flow.w, row_height};
            changed = text_row(work.ui, flow, name + " value", parameter.name, value);
            if (parameter.is_pointer && row.within(work.ui.canvas().clip()).contains(work.ui.input.mouse) &&
                !work.ui.has_popup()) {
                work.ui.tooltip(tr("A list such as 1,2,3, or zeros:N, iota:N or random:N. Empty it for the default."));
            }
        } else {
            const bool is_count = extents[0].name == parameter.name && extents[1].length == 0;
            changed = number_control(
                work, labelled_row(work.ui, flow, is_count ? tr("Elements {}", parameter.name) : parameter.name), name,
                value, is_count ? 1 : 0, 2147483647, !is_floating(scalar));
        }
        if (changed) work.ask(&WhatIf::set_argument, number, *changed);
    }
}

void LaunchPanel::draw_sizes(Workspace& work, Rect& flow) {
    const AskedLaunch what_if = work.what_if();
    const Dim3 grid = what_if.grid(), block = what_if.block();
    const auto needs = [&](std::size_t axis) {
        return grid.*axes[axis] != 1 || block.*axes[axis] != 1 || ranges_.contains(fmt::format("blocks {}", axis));
    };
    const std::size_t dimensions = needs(2) ? 3 : needs(1) ? 2 : 1;
    const std::string names = dimensions == 3 ? "x, y, z" : "x, y";
    for (const bool is_block : {true, false}) {
        const std::string label = dimensions == 1 ? (is_block ? tr("Threads per block") : tr("Blocks"))
                                                  : (is_block ? tr("Threads {}", names) : tr("Blocks {}", names));
        const bool is_stacked = dimensions > 1 && flow.w < narrow_panel;
        if (is_stacked) work.ui.canvas().text_in(flow.cut_top(20), label, label_font, work.ui.theme().muted);
        Rect row = is_stacked ? flow.cut_top(row_height - 6, 3) : labelled_row(work.ui, flow, label);
        const float width = row.w / static_cast<float>(dimensions);
        for (std::size_t axis = 0; axis < dimensions; ++axis) {
            Dim3 size = is_block ? block : grid;
            const double limit = !is_block ? (axis == 0 ? 2147483647 : 65535) : axis == 2 ? 64 : 1024;
            const std::optional<std::string> changed =
                number_control(work, row.cut_left(width), fmt::format("{} {}", is_block ? "threads" : "blocks", axis),
                               std::to_string(size.*axes[axis]), 1, limit);
            if (!changed || !work.attempt([&] { size.*axes[axis] = command::parse_count(*changed, 0, UINT32_MAX); }))
                continue;
            if (is_block) work.ask(&WhatIf::set_block, size);
            if (!is_block) work.ask(&WhatIf::set_grid, size);
        }
    }
}

void LaunchPanel::draw_more(Workspace& work, Rect& flow) {
    Ui& ui = work.ui;
    const Session& session = work.session;
    const AskedLaunch what_if = work.what_if();
    const auto size_row = [&](const char* name, const std::string& label, Dim3 size, void (WhatIf::*set)(Dim3)) {
        const std::optional<std::string> typed =
            text_row(ui, flow, name, label, fmt::format("{}, {}, {}", size.x, size.y, size.z));
        if (typed) work.attempt([&] { work.ask(set, command::parse_dim3(*typed)); });
    };
    size_row("block size", tr("Block x, y, z"), what_if.block(), &WhatIf::set_block);
    size_row("grid size", tr("Grid x, y, z"), what_if.grid(), &WhatIf::set_grid);
    if (!work.scene.trace()->program.has_main) {
        const auto typed = text_row(ui, flow, "shared bytes", tr("Shared bytes"),
                                    std::to_string(work.scene.view().launch().shared_bytes));
        if (typed)
            work.attempt([&] {
                work.ask([](Session& changed, std::uint64_t bytes) { changed.change().bare.shared_bytes = bytes; },
                         command::parse_size(*typed));
            });
    }
    if (session.request().device == DeviceKind::Cpu) {
        constexpr std::array kinds{OrderKind::Forward, OrderKind::Reverse, OrderKind::Shuffle, OrderKind::Warp};
        const Order order = session.request().thread_order;
        if (const auto chosen = choice_row(
                ui, flow, "thread order", tr("Thread order"), {tr("Forward"), tr("Reverse"), tr("Shuffle"), tr("Warp")},
                static_cast<std::size_t>(std::ranges::find(kinds, order.kind) - kinds.begin()))) {
            work.ask([](Session& changed, const Order& next) { changed.change().thread_order = next; },
                     Order{kinds.at(*chosen), order.seed + 1});
        }
    }
    if (const auto chosen = choice_row(ui, flow, "checks", tr("Checks"), {tr("All"), tr("Bounds"), tr("None")},
                                       static_cast<std::size_t>(session.request().checks))) {
        work.ask([](Session& changed, Checks checks) { changed.change().checks = checks; },
                 static_cast<Checks>(*chosen));
    }
}

void LaunchPanel::draw(Workspace& work, Rect box) {
    Ui& ui = work.ui;
    const Session& session = work.session;
    const std::pair key{session.opened_count(), work.has_launch() ? work.scene.view().launch().kernel : 0};
    if (std::exchange(ranged_for_, key) != key) ranges_.clear();
    PanelArea region(ui, "launch", panel(ui, box).grown(-2), {panel_padding - 2, 7});
    Rect& flow = region.flow;
    const float top = flow.y;
    Rect heading = flow.cut_top(26, 6);
    const bool can_change = work.has_launch() && session.can_run();
    ButtonRow buttons{ui, heading, true};
    if (can_change && buttons.add("more", shows_more_ ? tr("Less") : tr("More"), {Emphasis::Quiet}))
        shows_more_ = !shows_more_;
    if (session.can_run() &&
        buttons.add("setup", tr("Program"),
                    {Emphasis::Quiet, tr("The program's arguments, more source files, -I and -D")}))
        work.wants_setup = true;
    if (session.can_run() && work.what_if().has_changes() &&
        buttons.add("reset", tr("Reset"),
                    {Emphasis::Quiet, tr("Launch as the file says. These controls never change the file.")})) {
        work.ask(&WhatIf::reset);
        work.keeps_fit = true;
    }
    ui.canvas().text_in(heading, tr("Launch"), strong_font, ui.theme().text);
    if (const std::string setup = session.can_run() ? setup_summary(session) : ""; !setup.empty())
        ui.canvas().paragraph(flow, setup, small_font, ui.theme().muted, 2);
    if (work.has_launch()) {
        ui.canvas().paragraph(flow, launch_text(work.scene.trace()->program, work.scene.view().launch()), code_font,
                              ui.theme().text, 4);
    } else {
        ui.canvas().paragraph(flow, tr("No launch yet."), body_font, ui.theme().muted);
    }
    flow.cut_top(6);
    if (session.can_run() && session.latest() != nullptr) draw_bare_choices(work, flow);
    if (can_change) {
        draw_arguments(work, flow);
        draw_sizes(work, flow);
        draw_macros(work, flow, shows_more_);
        flow.cut_top(4);
        draw_switches(work, flow);
        if (shows_more_) draw_more(work, flow);
    }
    if (!session.is_busy() || work.has_launch()) height_ = flow.y - top + 24;
}

} // namespace gridlens::view
