#include "app/ui/exercise_panel.h"

#include "sim/text/strings.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

/// Without the opening comment.
std::vector<std::string_view> code_lines_of(std::string_view text) {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        if (!lines.empty() || !(line.starts_with("//") || line.starts_with("# "))) lines.push_back(line);
    }
    return lines;
}

/// The lines that the program lacks are bright.
void draw_solution(Workspace& work, const std::string& source, bool open_now) {
    Ui& ui = work.ui;
    constexpr float width = 520;
    Popup sheet(ui, "solution", open_now, {ui.screen().w - width - panel_gap, 60, width, 0});
    if (!sheet) return;
    sheet.heading(tr("One solution. Lines that yours lacks are coloured."));
    const std::vector<std::string_view> own = code_lines_of(work.session.documents.at(0).edit.text());
    for (const std::string_view line : code_lines_of(source)) {
        const bool is_own =
            std::ranges::any_of(own, [&](std::string_view one) { return trimmed(one) == trimmed(line); });
        ui.canvas().text_in(sheet.flow.cut_top(ui.canvas().line_height(code_font)).grown(-10, 0), line, code_font,
                            is_own ? ui.theme().muted : ui.theme().accent);
    }
}

} // namespace

void draw_grade(Workspace& work, Rect& flow) {
    const Trace* trace = work.session.latest();
    if (trace == nullptr || !trace->marking || work.scene.state.result_hidden) return;
    const Marking& marking = *trace->marking;
    Canvas& canvas = work.ui.canvas();
    const Theme& theme = work.ui.theme();
    const Colour colour = theme.*ink_of(marking.grade);
    Rect words{flow.x + 12, flow.y + 2, flow.w - 12, 0};
    canvas.paragraph(words, grade_title(marking.grade), strong_font, colour);
    canvas.paragraph(words, marking.summary, {Face::Text, 14.5}, theme.text);
    for (const std::string& remark : marking.remarks) canvas.paragraph(words, remark, small_font, theme.muted);
    const Rect box = flow.cut_top(words.y - flow.y + 2, 10);
    canvas.fill({box.x, box.y, 3, box.h}, colour, 1.5F);
}

void draw_exercise_buttons(Workspace& work, Rect& flow) {
    const Exercise* exercise = work.session.exercise();
    if (exercise == nullptr || exercise->source() == nullptr || work.presenting || work.scene.state.result_hidden)
        return;
    const bool can_compare = work.has_launch() && !exercise->expected()->launches.empty();
    if (can_compare && work.session.comparing() != CompareWith::Reference &&
        wide_button(work.ui, "compare expected", flow, tr("Show the expected result")))
        work.ask(&Session::compare_with_reference);
    if (work.session.lesson)
        draw_solution(work, *exercise->source(), wide_button(work.ui, "show solution", flow, tr("Show a solution")));
    flow.cut_top(8);
}

} // namespace gridlens::view
