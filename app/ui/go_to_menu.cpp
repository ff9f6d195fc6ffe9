#include "app/scene/place_names.h"
#include "app/ui/panels.h"
#include "sim/text/words.h"

namespace gridlens::view {

void GoToMenu::draw(Workspace& work, Rect button, bool open_now) {
    Popup menu(work.ui, "go to menu", open_now, below(button, 380));
    if (!menu) return;
    const LaunchView& view = work.scene.view();
    const auto jump = [&](const char* name, const std::string& label, const char* key, ThreadState state,
                          std::uint64_t count) {
        if (count == 0 || !menu.item(name, label, false, key)) return;
        if (const std::optional<ThreadId> id = view.first_thread(state))
            work.ask(&Actions::follow, Selection::of_thread(*id));
    };
    jump("go to stopped", tr("The first stopped thread"), "J", ThreadState::Stopped, view.launch().counts.stopped);
    jump("go to fault", tr("The first invalid access"), "", ThreadState::Faulted, view.launch().counts.faulted);
    menu.heading(tr("Such as out[7][13] or 7,13; thread 300; block 2,1"));
    const std::string field = "go to index";
    if (open_now) {
        problem_.clear();
        focus_field(work.ui, field, "");
    }
    const auto typed =
        text_field(work.ui, field, menu.flow.cut_top(control_height, 6).grown(-10, 0), "", {.needs_enter = true});
    try {
        if (typed) {
            work.ask(
                [](Actions& act, const Selection& selection) {
                    act.follow(selection);
                    const std::vector<ThreadId>& threads = act.scene.highlight(0, true).threads;
                    if (!threads.empty()) act.work.wants_thread = threads.front();
                },
                place_named(view.launch(), *typed, work.scene.shared_block(0)));
            menu.close();
        }
    } catch (const std::runtime_error& error) {
        problem_ = error.what();
        focus_field(work.ui, field, *typed);
    }
    if (!problem_.empty()) menu.note(problem_);
}

} // namespace gridlens::view
