// The lessons by topic, in columns, with a field that picks one by its number or its title.
#include "app/ui/panels.h"
#include "sim/text/strings.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

/// The lessons' count if none fits.
std::size_t lesson_meant_by(const std::vector<command::Lesson>& lessons, const std::string& typed) {
    const std::string wanted = lower_case(trimmed(typed));
    for (std::size_t number = 0; number < lessons.size(); ++number) {
        if (std::to_string(number + 1) == wanted) return number;
    }
    if (wanted.empty()) return lessons.size();
    return std::ranges::find_if(lessons,
                                [&](const command::Lesson& lesson) {
                                    return lower_case(lesson.title).find(wanted) != std::string::npos;
                                }) -
           lessons.begin();
}

/// The first lesson of each column: the start of a topic, if one is near an even share.
std::vector<std::size_t> column_starts(const std::vector<command::Lesson>& lessons) {
    constexpr std::size_t most_in_two = 32;
    const std::size_t columns = lessons.size() > most_in_two ? 3 : 2;
    std::vector<std::size_t> starts{0};
    for (std::size_t column = 1; column < columns; ++column) {
        const std::size_t even = (lessons.size() * column + columns - 1) / columns;
        starts.push_back(even);
        for (std::size_t number = even; number < std::min(even + 4, lessons.size()); ++number) {
            if (lessons[number].topic == lessons[number - 1].topic) continue;
            starts.back() = number;
            break;
        }
    }
    return starts;
}

} // namespace

void draw_lesson_menu(Workspace& work) {
    Ui& ui = work.ui;
    const std::string field = "lesson name";
    const bool open_now = std::exchange(work.wants_lessons, false);
    const std::vector<std::size_t> starts = column_starts(work.lessons());
    const auto columns = static_cast<float>(starts.size());
    Popup menu(ui, "lessons menu", open_now, {panel_gap, work.presenting ? 8.0F : 49.0F, 380 * columns, 0});
    if (!menu) return;
    if (open_now) work.ask(&Actions::find_lessons);
    if (open_now) focus_field(ui, field, "");
    const std::vector<command::Lesson>& lessons = work.lessons();
    Rect line = menu.flow.cut_top(control_height + 4, 2).grown(-10, -2);
    ButtonRow{ui, line}.caption(tr("Open by number or title"));
    const std::optional<std::string> typed = text_field(ui, field, line.cut_left(200), "", {.needs_enter = true});
    const std::size_t meant = lesson_meant_by(lessons, typed.value_or(ui.focus == field ? ui.field_text.text() : ""));
    if (typed && meant < lessons.size()) {
        work.ask(&Actions::open, lessons[meant].path);
        menu.close();
    } else if (typed) {
        focus_field(ui, field, *typed);
    }

    const Rect whole = menu.flow;
    float bottom = whole.y;
    const float width = whole.w / columns;
    for (std::size_t number = 0; number < lessons.size(); ++number) {
        const command::Lesson& lesson = lessons[number];
        const auto start = std::ranges::find(starts, number);
        if (start != starts.end())
            menu.flow = {whole.x + width * static_cast<float>(start - starts.begin()), whole.y, width, whole.h};
        if (start != starts.end() || lesson.topic != lessons[number - 1].topic)
            menu.heading(lesson.topic.empty() ? tr("More lessons") : lesson.topic);
        const bool is_marked =
            meant < lessons.size() ? number == meant : work.session.title() == lesson.path.filename();
        if (menu.item(fmt::format("lesson {}", number + 1), fmt::format("{}.  {}", number + 1, lesson.title),
                      is_marked))
            work.ask(&Actions::open, lesson.path);
        bottom = std::max(bottom, menu.flow.y);
    }
    menu.flow = {whole.x, bottom, whole.w, 0};
    if (work.presenting) return;
    Rect note = menu.flow.grown(-10, -8);
    ui.canvas().paragraph(note, tr("To add a lesson, put a .cu file in {}", command::teacher_lesson_folder().string()),
                          small_font, ui.theme().muted);
    menu.flow.y = note.y + 4;
}

} // namespace gridlens::view
