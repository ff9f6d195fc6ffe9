#include "app/ui/panels.h"
#include "sim/describe/all_clear.h"
#include "sim/describe/library_launches.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr Point padding{panel_padding - 2, 2};
constexpr Font entry_font{Face::Text, 14.5};

/// A heading and its text, as one thing to click.
Pointer entry(Ui& ui, Rect& flow, const std::string& name, const ListedProblem& problem, bool is_pinned) {
    Canvas& canvas = ui.canvas();
    const Theme& theme = ui.theme();
    const Colour colour = theme.*ink_of(problem.severity);
    Rect words{flow.x + 12, flow.y + 4, flow.w - 18, 0};
    canvas.paragraph(words, problem.title, {Face::Strong, 14}, colour);
    canvas.paragraph(words, problem.text, entry_font, theme.text);
    const Rect box = flow.cut_top(words.y - flow.y + 5, 5);
    const Pointer pointer = ui.pointer(name, box);
    if (pointer.hovered || is_pinned) canvas.fill(box, theme.control, 5);
    canvas.fill({box.x, box.y, 3, box.h}, colour, 1.5F);
    return pointer;
}

/// Each tab returns the height of what it holds.
float draw_findings(Workspace& work, Rect box) {
    Ui& ui = work.ui;
    PanelArea region(ui, "findings", box, padding);
    const Trace& trace = *work.session.latest();
    Rect& flow = region.flow;
    for (std::size_t number = 0; number < trace.findings.size() && !work.session.is_stale(); ++number) {
        const Selection selection = Selection::of_finding(number);
        work.link(entry(ui, flow, fmt::format("finding {}", number), listed(trace, trace.findings[number]),
                        work.scene.state.pinned == selection),
                  selection);
    }
    if (finding_count(trace) == 0 && trace.ending.kind != EndKind::CouldNotStart) {
        ui.canvas().paragraph(flow, all_clear(trace, work.scene.launch_number()), entry_font, ui.theme().muted);
        flow.cut_top(6);
    }
    std::size_t number = 0;
    for (const Diagnostic& diagnostic : trace.program.diagnostics) {
        if (entry(ui, flow, fmt::format("diagnostic {}", number++), listed(trace, diagnostic), false).released)
            work.wants_line = diagnostic.where;
    }
    if (const std::optional<ListedProblem> ending = listed_ending(trace);
        ending && entry(ui, flow, "ending", *ending, false).released) {
        work.wants_line = ending->where;
    }
    if (trace.ending.kind == EndKind::Finished && trace.ending.exit_status != 0) {
        ui.canvas().paragraph(flow, tr("The program returned {}.", trace.ending.exit_status), entry_font,
                              ui.theme().warning);
    }
    for (const std::string& note : trace.notes) ui.canvas().paragraph(flow, note, small_font, ui.theme().muted);
    return region.used();
}

/// Cuts a button off the right of a launch's row, which sets that launch beside the one on view.
void draw_launch_comparer(Workspace& work, Rect& row, std::uint32_t number) {
    const bool is_other = work.session.comparing() == CompareWith::OtherLaunch && work.scene.side_count() == 2 &&
                          work.scene.view(1).number() == number;
    const Rect box = row.cut_right(button_width(work.ui, tr("Compare")), 6).grown(0, -1);
    if (!is_other && number == work.scene.launch_number()) return;
    if (!button(work.ui, fmt::format("compare launch {}", number), box, tr("Compare"),
                {is_other ? Emphasis::Chosen : Emphasis::Quiet}))
        return;
    is_other ? work.ask(&Session::compare, CompareWith::Nothing) : work.ask(&Session::compare_with_launch, number);
}

/// How far to indent a launch that a kernel made, which follows its parent in the list.
int generation_of(const Trace& trace, const Launch& launch) {
    constexpr int deepest = 8;
    int generation = 0;
    for (auto parent = launch.parent; parent && *parent < trace.launches.size() && generation < deepest; ++generation)
        parent = trace.launches[*parent].parent;
    return generation;
}

float draw_launches(Workspace& work, Rect box) {
    constexpr float row_height = 28;
    Ui& ui = work.ui;
    PanelArea region(ui, "launches", box, padding);
    const Trace* trace = work.scene.trace();
    if (trace == nullptr) return 0;
    const std::vector<LaunchFold> folds = fold_launches(*trace, work.scene.launch_number());
    const Rect all = region.flow.cut_top(row_height * static_cast<float>(folds.size()));
    for (auto place = static_cast<std::size_t>(std::max((box.y - all.y) / row_height, 0.0F)); place < folds.size();
         ++place) {
        Rect row{all.x, all.y + row_height * static_cast<float>(place), all.w, row_height - 2};
        if (row.y > box.bottom()) break;
        const LaunchFold fold = folds[place];
        const std::uint32_t number = fold.first;
        const Launch& launch = trace->launches[number];
        if (trace->launches.size() > 1) draw_launch_comparer(work, row, number);
        const Pointer pointer = ui.pointer(fmt::format("launch {}", number), row);
        if (pointer.hovered || number == work.scene.launch_number())
            ui.canvas().fill(row, pointer.hovered ? ui.theme().control_hover : ui.theme().accent_soft, 5);
        row = row.grown(-8, 0);
        const bool has_finding = std::ranges::any_of(
            trace->findings, [&](const Finding& finding) { return finding.launch && fold.holds(*finding.launch); });
        const std::string state =
            !launch.refusal.empty() ? tr("refused")
            : has_finding           ? tr("has a finding")
            : launch.parent ? tr("child of {}, {}", grouped(*launch.parent + 1), line_name(*trace, launch.where))
                            : line_name(*trace, launch.where);
        row.cut_right(ui.canvas().text_in(row, state, small_font, has_finding ? ui.theme().fault : ui.theme().muted,
                                          Align::Right),
                      10);
        ui.canvas().text_in(row.cut_left(ui.canvas().width(grouped(trace->launches.size()), small_font) + 14),
                            grouped(number + 1), small_font, ui.theme().muted);
        row.cut_left(20 * static_cast<float>(generation_of(*trace, launch)));
        if (is_library_launch(trace->program, launch)) {
            ui.canvas().text_in(row, fold_text(*trace, fold), small_font, ui.theme().muted);
        } else {
            ui.canvas().text_in(row, launch_text(trace->program, launch), code_font, ui.theme().text);
        }
        if (pointer.released) work.ask(&Session::show_launch, number);
    }
    return region.used();
}

} // namespace

float Drawer::draw_output(Workspace& work, Rect box) {
    Ui& ui = work.ui;
    const Session& session = work.session;
    const bool is_live = session.busy_seconds() > 0.3 || session.latest() == nullptr;
    const process::RunStatus status = is_live ? session.status() : process::RunStatus{};
    if (status.waits_for_input) {
        Rect line = box.cut_bottom(control_height + 8).grown(-padding.x, -5);
        if (ButtonRow{ui, line, true}.add("end input", tr("End of input"))) work.ask(&Session::close_input);
        if (ui.focus.empty() && !ui.has_popup()) focus_field(ui, "input", "");
        if (const auto typed = text_field(ui, "input", line, "", {.needs_enter = true}))
            work.ask(&Session::send_input, *typed + '\n');
    }
    PanelArea region(ui, "output", box, padding);
    const std::string_view output = is_live ? status.output : session.latest()->output;
    if (output.empty() && !is_live)
        ui.canvas().paragraph(region.flow, tr("The program printed nothing."), entry_font, ui.theme().muted);
    const float height = ui.canvas().line_height(SourceLayout::font);
    const auto columns =
        static_cast<std::size_t>(std::max(region.flow.w / ui.canvas().width("0", SourceLayout::font), 8.0F));
    for (std::size_t start = 0; start < output.size();) {
        std::size_t end =
            std::min(output.substr(0, start + columns).find('\n', start), std::min(output.size(), start + columns));
        while (end < output.size() && end > start + 1 && (output[end] & 0xc0) == 0x80) --end;
        const Rect line = region.flow.cut_top(height);
        if (line.bottom() > box.y && line.y < box.bottom()) {
            std::string text(output.substr(start, end - start));
            std::erase(text, '\r');
            ui.canvas().text(line.left_middle(), text, SourceLayout::font, ui.theme().text);
        }
        start = end + (end < output.size() && output[end] == '\n' ? 1 : 0);
    }
    if (std::exchange(live_output_, status.output.size()) < status.output.size())
        region.bring_into_view(region.flow.y - height, region.flow.y);
    return region.used() + (status.waits_for_input ? control_height + 8 : 0);
}

void Drawer::draw(Workspace& work, Rect box) {
    Ui& ui = work.ui;
    const Trace* trace = work.session.latest();
    const Tab current = work.shown_tab();
    Rect line = panel(ui, box).cut_top(38).grown(-padding.x + 8, 0);
    box.cut_top(40);
    box = box.grown(-2, 0);
    box.cut_bottom(4);
    if (work.scene.state.result_hidden) {
        ui.canvas().text_in(line.grown(-10, 0), tr("The result is hidden. Press H to show it."), body_font,
                            ui.theme().muted);
        return;
    }
    const std::size_t findings = trace == nullptr ? 0 : finding_count(*trace);
    const std::array labels{
        tr("Findings ({})", findings), tr("Output"),
        tr("Launches ({})", grouped(work.scene.trace() == nullptr ? 0 : work.scene.trace()->launches.size())),
        tr("Timeline")};
    for (std::size_t number = 0; number < labels.size(); ++number) {
        const bool is_current = static_cast<Tab>(number) == current;
        const Rect tab = line.cut_left(ui.canvas().width(labels[number], strong_font) + 20, 4);
        const Pointer pointer = ui.pointer(fmt::format("tab {}", number), tab);
        const Colour colour = number == 0 && findings > 0     ? ui.theme().fault
                              : is_current || pointer.hovered ? ui.theme().text
                                                              : ui.theme().muted;
        ui.canvas().text(tab.centre(), labels[number], is_current ? strong_font : body_font, colour, Align::Centre);
        if (is_current) ui.canvas().fill({tab.x + 10, tab.bottom() - 6, tab.w - 20, 2}, ui.theme().accent, 1);
        if (pointer.released) work.tab = static_cast<Tab>(number);
    }
    float content = 0;
    if (current == Tab::Output) content = draw_output(work, box);
    if (current == Tab::Findings && trace != nullptr) content = draw_findings(work, box);
    if (current == Tab::Launches && trace != nullptr) content = draw_launches(work, box);
    if (current == Tab::Timeline && trace != nullptr) content = timeline_.draw(work, line, box);
    const std::pair key{work.session.opened_count(), current};
    const float wanted = std::max(content + 52, std::exchange(measured_for_, key) == key ? height_ : 0);
    if (std::exchange(height_, wanted) != wanted) work.redraw_at(0);
}

} // namespace gridlens::view
