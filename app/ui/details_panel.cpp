#include "app/ui/element_tools.h"
#include "app/ui/exercise_panel.h"
#include "app/ui/panels.h"
#include "sim/describe/expression.h"
#include "sim/describe/story.h"
#include "sim/describe/summary.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

constexpr Font story_font{Face::Code, 13.5}, words_font{Face::Text, 14.5};

/// Cuts off a title, with a button that ends the selection.
void heading(Workspace& work, Rect& flow, const std::string& title, Font font = heading_font) {
    if (button(work.ui, "unpin", {flow.right() - 24, flow.y, 24, 24}, "×", {Emphasis::Quiet}))
        work.ask([](ViewState& state) { state.pinned = state.pointed = {}; });
    Rect words{flow.x, flow.y, flow.w - 28, 0};
    work.ui.canvas().paragraph(words, title, font, work.ui.theme().text);
    flow.cut_top(words.y - flow.y + 2);
}

void say(Ui& ui, Rect& flow, const std::string& text, Colour colour, float gap = 8) {
    ui.canvas().paragraph(flow, text, words_font, colour);
    flow.cut_top(gap);
}

/// Text that leads to a selection.
void link_row(Workspace& work, Rect& flow, const std::string& name, const std::string& text, Font font, Colour colour,
              const Selection& to) {
    const float top = flow.y;
    work.ui.canvas().paragraph(flow, text, font, colour);
    const Rect box = Rect{flow.x, top, flow.w, flow.y - top}.grown(5, 0);
    const Pointer pointer = box.within(work.ui.canvas().clip()).empty() ? Pointer{} : work.ui.pointer(name, box);
    if (pointer.hovered) work.ui.canvas().fill(box, work.ui.theme().control, 4);
    if (pointer.hovered) work.pointed = to;
    if (pointer.released && to.kind == Selection::Kind::Line) work.wants_line = to.line;
    if (pointer.released && to.kind != Selection::Kind::Line) work.ask(&Actions::follow, to);
}

void draw_element(Workspace& work, Rect& flow, const Selection& selection) {
    Ui& ui = work.ui;
    const LaunchView& view = work.scene.view(selection.side);
    const Launch& launch = view.launch();
    const std::uint16_t buffer = buffer_named(launch, selection.buffer);
    heading(work, flow, element_text(work.scene, selection), {Face::Code, 16});
    if (selection.side == 0) draw_shape_field(work, flow, launch.buffers[buffer]);
    const Accesses accesses =
        accesses_to(view.trace().program, launch, buffer, selection.element, selection.thread.block);
    for (const auto& [text, ink] : element_remarks(work.scene, selection, accesses))
        say(ui, flow, text, ui.theme().*ink, 0);
    flow.cut_top(8);
    if (!accesses.complete && launch.buffers[buffer].space != Space::Shared) offer_element_log(work, flow, selection);
    std::size_t number = 0;
    for (const Access& access : accesses.first) {
        link_row(work, flow, fmt::format("access {}", number++), access_heading(launch, access), {Face::Strong, 14},
                 ui.theme().accent, Selection::of_thread(access.thread, selection.side));
        ui.canvas().paragraph(flow, access_text(launch, access), story_font,
                              access.faulted ? ui.theme().fault : ui.theme().text);
        flow.cut_top(8);
    }
    if (accesses.count > number) say(ui, flow, tr("… and {} more", grouped(accesses.count - number)), ui.theme().muted);
}

void draw_line(Workspace& work, Rect& flow, Location line) {
    Ui& ui = work.ui;
    const Program& program = work.scene.trace()->program;
    const Launch& launch = work.scene.view().launch();
    heading(work, flow, tr("Line {}", line.line));
    for (const auto& [text, ink] : line_remarks(launch, line)) say(ui, flow, text, ui.theme().*ink);
    for (const Guard& guard : launch.guards) {
        const Site& site = program.sites.at(guard.site);
        if (site.where.file != line.file || site.where.line != line.line) continue;
        flow.cut_top(8);
        ui.canvas().paragraph(flow, on_one_line(site.text), code_font, ui.theme().accent);
        say(ui, flow, guard_remark(guard), ui.theme().muted, 2);
        if (!work.can_change()) continue;
        const AskedLaunch what_if = work.what_if();
        if (check_box(ui, fmt::format("mark {}", guard.site), flow, tr("Count it as a guard"), guard.is_guard))
            work.ask(&WhatIf::mark_guard, guard.site, !guard.is_guard);
        if (guard.is_guard && !guard.ends_loop &&
            check_box(ui, fmt::format("off {}", guard.site), flow, tr("Switch it off"), what_if.is_off(guard.site))) {
            work.ask(&WhatIf::switch_guard, guard.site, !what_if.is_off(guard.site));
        }
    }
}

void draw_finding(Workspace& work, Rect& flow, std::size_t index) {
    Ui& ui = work.ui;
    const Finding& finding = work.scene.trace()->findings[index];
    heading(work, flow, std::string(kind_name(finding)));
    say(ui, flow, finding.message, ui.theme().text);
    std::size_t number = 0;
    const auto link = [&](const std::string& text, const Selection& to) {
        link_row(work, flow, fmt::format("finding link {}", number++), text, words_font, ui.theme().accent, to);
    };
    for (const auto& [where, label] : lines_of(finding)) link(label, Selection::of_line(where));
    if (finding.launch != work.scene.launch_number()) return;
    for (const ThreadId id : finding.threads) {
        link(thread_name(work.scene.view().launch(), id), Selection::of_thread(id));
    }
}

void draw_lesson(Workspace& work, Rect& flow) {
    Ui& ui = work.ui;
    const command::Lesson& lesson = *work.session.lesson;
    ui.canvas().paragraph(flow, lesson.title, heading_font, ui.theme().text);
    flow.cut_top(6);
    draw_grade(work, flow);
    // An exercise's text describes the program as it starts.
    const Trace* latest = work.session.latest();
    const bool is_solved = latest != nullptr && latest->marking && latest->marking->grade == Grade::Solved;
    if (!work.scene.state.result_hidden && !is_solved) say(ui, flow, lesson.look, ui.theme().text, 10);
    if (!lesson.try_this.empty() && !work.scene.state.result_hidden) {
        ui.canvas().paragraph(flow, lesson.reference.empty() ? tr("Try this") : tr("Your task"), strong_font,
                              ui.theme().accent);
        say(ui, flow, lesson.try_this, ui.theme().text, 12);
    }
    if (!lesson.problem.empty()) say(ui, flow, lesson.problem, ui.theme().warning);
    if (work.presenting) return;
    draw_exercise_buttons(work, flow);
    Rect line = flow.cut_top(control_height - 2, 22);
    ButtonRow row{ui, line};
    if (work.lesson_after(-1) && row.add("previous lesson", tr("Previous"))) work.ask(&Actions::turn_lesson, -1);
    if (work.lesson_after(1) && row.add("next lesson", tr("Next lesson"))) work.ask(&Actions::turn_lesson, 1);
}

} // namespace

std::string short_details(const Scene& scene, const Selection& selection) {
    if (selection.kind == Selection::Kind::Element) return element_text(scene, selection);
    const LaunchView& view = scene.view(selection.side);
    std::vector<std::string> lines{thread_name(view.launch(), selection.thread),
                                   state_text(view.launch().cell_of(selection.thread))};
    const Accesses accesses = accesses_by(view.trace().program, view.launch(), selection.thread);
    constexpr std::size_t most = 4;
    for (std::size_t number = 0; number < std::min(accesses.first.size(), most); ++number)
        lines.push_back(access_text(view.launch(), accesses.first[number]));
    if (accesses.count > most) lines.push_back(tr("… and {} more", grouped(accesses.count - most)));
    return joined(lines, "\n");
}

void DetailsPanel::draw_thread(Workspace& work, Rect& flow, const Selection& selection) {
    Ui& ui = work.ui;
    const Theme& theme = ui.theme();
    const LaunchView& view = work.scene.view(selection.side);
    const Launch& launch = view.launch();
    const ThreadId id = selection.thread;
    heading(work, flow, thread_name(launch, id));
    ui.canvas().paragraph(flow, thread_place(work.scene, selection), small_font, theme.muted);
    for (const auto& [text, ink] : thread_remarks(launch, id)) say(ui, flow, text, theme.*ink, 0);

    int chapters = 0, lines = 0;
    for (const Chapter& chapter : thread_story(view.trace().program, launch, id, every_step_)) {
        flow.cut_top(work.presenting ? 4 : 14);
        ui.canvas().paragraph(flow, fmt::format("{}  {}", ++chapters, chapter.title), {Face::Strong, 14.5},
                              theme.accent);
        flow.cut_top(work.presenting ? 0 : 3);
        for (const StoryLine& line : chapter.lines) {
            if (work.presenting && line.tone == Tone::Source) continue;
            link_row(work, flow, fmt::format("story {}", lines++), line.text,
                     line.tone == Tone::Note ? small_font : story_font, theme.*ink_of(line.tone),
                     line.where.line == 0 ? selection : Selection::of_line(line.where));
        }
    }
    flow.cut_top(16);
    if (launch.story_of(id.block) != nullptr) {
        if (!work.presenting && check_box(ui, "every step", flow, tr("Show every step"), every_step_))
            every_step_ = !every_step_;
    } else if (work.session.is_busy()) {
        say(ui, flow, tr("Running again to record its steps…"), theme.muted);
    } else {
        say(ui, flow, tr("Its single steps were not recorded in this run."), theme.muted);
        if (work.session.missing_detail() && wide_button(ui, "record story", flow, tr("Run again and record them")))
            work.ask(&Session::record_missing_detail);
    }
}

void DetailsPanel::draw(Workspace& work, Rect box) {
    Ui& ui = work.ui;
    PanelArea region(ui, "details", panel(ui, box).grown(-2), {panel_padding - 2, 10});
    Rect& flow = region.flow;
    const bool can_tell = work.has_launch() && !work.scene.state.result_hidden;
    const Selection selection = can_tell ? work.scene.state.pinned : Selection{};
    if (std::exchange(shown_, selection) != selection) region.scroll_to(flow.y);
    switch (selection.kind) {
    case Selection::Kind::Thread:
        return draw_thread(work, flow, selection);
    case Selection::Kind::Element:
        return draw_element(work, flow, selection);
    case Selection::Kind::Line:
        return draw_line(work, flow, selection.line);
    case Selection::Kind::Finding:
        return draw_finding(work, flow, selection.finding);
    default:
        if (work.session.lesson) {
            draw_lesson(work, flow);
        } else {
            draw_grade(work, flow);
            draw_exercise_buttons(work, flow);
        }
        if (!can_tell || work.presenting || !work.scene.view().has_grid() || work.scene.state.cost.page) return;
        ui.canvas().paragraph(flow, tr("Look closer"), strong_font, ui.theme().text);
        say(ui, flow,
            tr("Click a thread for its story, an element for the threads that touched it, or a line for the threads "
               "that ran it."),
            ui.theme().muted);
    }
}

} // namespace gridlens::view
