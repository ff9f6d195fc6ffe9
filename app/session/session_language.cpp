// What a change of language does to a session.
#include "app/session/session.h"

namespace gridlens::view {

void Session::reword() {
    if (lesson) {
        const std::optional<command::Lesson> worded =
            command::parse_lesson(can_run() ? documents[0].edit.text() : latest_->program.files[0].text);
        if (worded) {
            lesson->title = worded->title;
            lesson->look = worded->look;
            lesson->try_this = worded->try_this;
        }
    }
    scene.compare_with(nullptr, {}, {});
    scene.turn_to(scene.launch_number());
    name_sides();
    change();
}

} // namespace gridlens::view
