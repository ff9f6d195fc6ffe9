#include "app/ui/workspace.h"

#include "app/session/user_state.h"
#include "app/ui/actions.h"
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

const command::Lesson* Workspace::lesson_after(int by) const {
    const auto current = std::ranges::find(lessons_, session.title(),
                                           [](const command::Lesson& one) { return one.path.filename().string(); });
    const std::ptrdiff_t next = current == lessons_.end() ? -1 : current - lessons_.begin() + by;
    return next >= 0 && next < std::ssize(lessons_) ? &lessons_[next] : nullptr;
}

Tab Workspace::shown_tab() const {
    const Trace* trace = session.latest();
    if (session.is_busy() && session.status().waits_for_input) return Tab::Output;
    if (tab) return *tab;
    if (trace == nullptr) return presenting ? Tab::None : Tab::Output;
    const EndKind ending = trace->ending.kind;
    if (finding_count(*trace) > 0 || (ending != EndKind::Finished && ending != EndKind::Running))
        return presenting && has_launch() ? Tab::None : Tab::Findings;
    if (session.lesson && session.lesson->view == command::LessonView::Timeline) return Tab::Timeline;
    if (prints_out_of_order(*trace)) return Tab::Timeline;
    // On a projector the output takes room only where it is all that the kernel does.
    if (presenting && has_launch() && !scene.view().launch().buffers.empty()) return Tab::None;
    return trace->output.empty() ? Tab::Findings : Tab::Output;
}

void Workspace::turn_tab() {
    const Tab next = static_cast<Tab>(static_cast<int>(shown_tab()) + 1);
    tab = next > (presenting ? Tab::None : Tab::Timeline) ? Tab::Findings : next;
}

void Workspace::toggle_theme() {
    light = !light;
    if (!presenting) prefer_light_theme(light);
}

void Workspace::link(const Pointer& pointer, const Selection& selection) {
    if (pointer.hovered) pointed = selection;
    if (pointer.released) ask(&Actions::follow, selection);
}

} // namespace gridlens::view
