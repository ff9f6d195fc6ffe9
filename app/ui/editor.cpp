#include "app/ui/editor.h"

#include "app/ui/actions.h"
#include "sim/text/utf8.h"

namespace gridlens::view {
namespace {

int rows_moved_by(Key key) {
    constexpr int page = 15;
    return key == Key::Up ? -1 : key == Key::Down ? 1 : key == Key::PageUp ? -page : key == Key::PageDown ? page : 0;
}

/// Passes over the rows of the compiler's messages.
std::size_t position_rows_away(const Canvas& canvas, const TextEdit& text, const SourceLayout& layout, int by) {
    const std::vector<SourceRow>& rows = layout.rows();
    const std::size_t from = layout.row_of_position(text.caret());
    std::int64_t to = std::clamp<std::int64_t>(static_cast<std::int64_t>(from) + by, 0, std::ssize(rows) - 1);
    while (!rows[to].message.empty() && to + 1 < std::ssize(rows) && by > 0) ++to;
    while (!rows[to].message.empty()) --to;
    return layout.position_at(canvas, rows[to], layout.x_of(canvas, rows[from], text.caret()));
}

bool use_key(Workspace& work, const TextEdit& text, const SourceLayout& layout, const Keystroke& stroke) {
    if (const int by = rows_moved_by(stroke.key); by != 0) {
        move_caret(work, position_rows_away(work.ui.canvas(), text, layout, by), stroke.shift);
    } else if (stroke.key == Key::Enter) {
        work.ask([](Actions& act) { act.document().edit.break_line(); });
    } else if (stroke.key == Key::Tab) {
        work.ask([](Actions& act, bool out) { out ? act.document().edit.unindent() : act.document().edit.indent(); },
                 stroke.shift);
    } else if (stroke.key == Key::Character && !stroke.control) {
        work.ask([](Actions& act, const std::string& typed) { act.document().edit.type(typed); },
                 to_utf8(stroke.character));
    } else if (is_edit_key(stroke)) {
        work.ask([](Actions& act, Keystroke key) { edit_with_key(act.work.ui, act.document().edit, key, false); },
                 stroke);
    } else {
        return false;
    }
    return true;
}

} // namespace

void move_caret(Workspace& work, std::size_t position, bool extend) {
    work.ask([](Actions& act, std::size_t to, bool extends) { act.document().edit.move_to(to, extends); }, position,
             extend);
}

bool run_editor(Workspace& work, const TextEdit& text, const SourceLayout& layout, const SourcePage& page,
                const Pointer& pointer) {
    Ui& ui = work.ui;
    const auto row_at = [&](float y) -> const SourceRow& {
        return layout.rows()[std::min(page.row_at(y), layout.rows().size() - 1)];
    };

    const Point mouse = ui.input.mouse, moved = ui.mouse_movement();
    const bool is_placed = pointer.pressed || (pointer.held && (moved.x != 0 || moved.y != 0));
    if (is_placed)
        move_caret(work, layout.position_at(ui.canvas(), row_at(mouse.y), mouse.x - page.text_left()),
                   !pointer.pressed || ui.input.shift);
    if (pointer.double_clicked) work.ask([](Actions& act) { act.document().edit.select_word(); });
    if (pointer.released || (is_placed && ui.focus.empty())) ui.focus = editor_focus;
    if (ui.focus == editor_focus && ui.mouse_pressed() && !pointer.pressed) ui.focus.clear();
    if (ui.focus != editor_focus) return is_placed;
    ui.hold_focus();
    return std::erase_if(ui.input.keys, [&](const Keystroke& stroke) { return use_key(work, text, layout, stroke); }) >
               0 ||
           is_placed;
}

void paint_caret(Ui& ui, const TextEdit& text, const SourceLayout& layout, const SourcePage& page, std::size_t number) {
    Canvas& canvas = ui.canvas();
    const SourceRow& row = layout.rows()[number];
    const Rect line = page.row(number);
    const auto x_of = [&](std::size_t position) { return page.text_left() + layout.x_of(canvas, row, position); };
    if (row.message.empty() && text.selection_begin() <= row.end && text.selection_end() > row.begin) {
        const float from = x_of(text.selection_begin()),
                    to = x_of(text.selection_end()) + (text.selection_end() > row.end ? 5 : 0);
        canvas.fill({from, line.y, to - from, line.h}, with_alpha(ui.theme().accent, 0.35F));
    }
    if (ui.focus == editor_focus && layout.row_of_position(text.caret()) == number) {
        canvas.fill({x_of(text.caret()) - 0.5F, line.y + 2, 2, line.h - 4}, ui.theme().text);
    }
}

} // namespace gridlens::view
