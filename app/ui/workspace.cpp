#include "app/ui/workspace.h"

#include "app/session/user_state.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

/// Whether the host's text comes out before that of a kernel launched earlier, which only the timeline explains.
bool prints_out_of_order(const Trace& trace) {
    std::optional<std::uint32_t> launched, overtaken;
    for (const TimelineStep& step : trace.timeline) {
        if (step.kind == StepKind::Launch) launched = step.launch;
        if (step.kind == StepKind::HostPrint) overtaken = launched;
        if (step.kind == StepKind::DevicePrint && overtaken && step.launch <= overtaken) return true;
    }
    return false;
}

} // namespace

bool Workspace::attempt(const std::function<void()>& action) {
    try {
        action();
        return true;
    } catch (const std::runtime_error& error) {
        message = {error.what(), true};
    } catch (const std::bad_alloc&) {
        message = {tr("There is not enough memory for that."), true};
    }
    return false;
}

void Workspace::open(const std::filesystem::path& path, const std::vector<std::string>& others) {
    if (!attempt([&] { session.open(path, others); })) return;
    message = {};
    tab.reset();
    next_step_at.reset();
    keeps_fit = true;
    document = 0;
    ui.focus.clear();
}

void Workspace::open_dropped(const std::vector<std::string>& paths) {
    // Headers and data that came along are for the program to find.
    std::vector<std::string> sources;
    std::ranges::copy_if(paths, std::back_inserter(sources), [](const std::string& path) {
        return path.ends_with(".cu") || path.ends_with(".cpp") || path.ends_with(".cc") || path.ends_with(".c");
    });
    if (sources.empty()) return open(paths.front());
    open(sources.front(), {sources.begin() + 1, sources.end()});
}

const command::Lesson* Workspace::lesson_after(int by) const {
    const auto current = std::ranges::find(lessons, session.title(),
                                           [](const command::Lesson& one) { return one.path.filename().string(); });
    const std::ptrdiff_t next = current == lessons.end() ? -1 : current - lessons.begin() + by;
    return next >= 0 && next < std::ssize(lessons) ? &lessons[next] : nullptr;
}

void Workspace::turn_lesson(int by) {
    if (const command::Lesson* lesson = lesson_after(by)) open(lesson->path);
}

void Workspace::save() {
    if (document >= session.documents.size()) return;
    Document& open = session.documents[document];
    const auto is_it = [&](const command::Lesson& lesson) {
        std::error_code ignored;
        return std::filesystem::equivalent(lesson.path, open.path(), ignored);
    };
    // A lesson stays as it was for the next student; its edits go to a copy.
    if (!open.has_file() || std::ranges::any_of(lessons, is_it)) {
        wants_file = FileAction::SaveSource;
    } else if (open.is_edited() && attempt([&] { open.save_as(open.path()); })) {
        message = {};
    }
}

std::size_t finding_count(const Trace& trace) {
    return trace.findings.size() +
           std::ranges::count(trace.program.diagnostics, Severity::Error, &Diagnostic::severity);
}

Tab Workspace::shown_tab() const {
    const Trace* trace = session.latest();
    if (session.is_busy() && session.status().waits_for_input) return Tab::Output;
    if (tab) return *tab;
    if (trace == nullptr) return presenting ? Tab::None : Tab::Output;
    if (finding_count(*trace) > 0 || trace->ending.kind != EndKind::Finished)
        return presenting && has_launch() ? Tab::None : Tab::Findings;
    if (prints_out_of_order(*trace)) return Tab::Timeline;
    // On a projector the output takes room only where it is all that the kernel does.
    if (presenting && has_launch() && !scene.view().launch().buffers.empty()) return Tab::None;
    return trace->output.empty() ? Tab::Findings : Tab::Output;
}

void Workspace::turn_tab() {
    const Tab next = static_cast<Tab>(static_cast<int>(shown_tab()) + 1);
    tab = next > (presenting ? Tab::None : Tab::Timeline) ? Tab::Findings : next;
}

void Workspace::toggle_play() {
    if (next_step_at || scene.step_count() == 0) return next_step_at.reset();
    scene.seek(scene.steps_done() == scene.step_count() ? 0 : scene.steps_done());
    next_step_at = now() + 0.4;
}

void Workspace::toggle_theme() {
    light = !light;
    if (!presenting) prefer_light_theme(light);
}

void Workspace::present(bool on) {
    if (on == presenting) return;
    presenting = on;
    light = on || prefers_light_theme();
    scene.state.result_hidden = false;
    tab.reset();
    ui.window.set_full_screen(on);
}

void Workspace::shuffle() {
    const Order& order = session.request().block_order;
    session.set_order({OrderKind::Shuffle, order.kind == OrderKind::Shuffle ? order.seed + 1 : 1});
}

void Workspace::compare_orders() {
    const bool on_gpu = session.request().device == DeviceKind::Cuda;
    session.compare(session.comparing() != CompareWith::Nothing ? CompareWith::Nothing
                    : on_gpu                                    ? CompareWith::OtherDevice
                                                                : CompareWith::OtherOrder);
}

void Workspace::follow(const Selection& selection) {
    session.pin(selection);
    if (selection.kind == Selection::Kind::Line) wants_line = selection.line;
    if (selection.kind == Selection::Kind::Thread) wants_thread = selection.thread;
    if (selection.kind != Selection::Kind::Finding) return;
    const Finding& finding = scene.trace()->findings[selection.finding];
    scene.seek(Moment::end);
    wants_line = finding.where;
    if (!finding.threads.empty()) wants_thread = finding.threads.front();
}

void Workspace::link(const Pointer& pointer, const Selection& selection) {
    if (pointer.hovered) pointed = selection;
    if (pointer.released) follow(selection);
}

} // namespace gridlens::view
