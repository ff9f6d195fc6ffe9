#include "app/ui/widgets.h"

#include "sim/text/utf8.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace gridlens::view {
namespace {

constexpr Font button_font{Face::Text, 14.5}, chosen_font{Face::Strong, 14.5};
constexpr float arrow_width = 16;

std::string pasted(const std::string& text, bool is_one_line) {
    std::string clean;
    for (const char byte : text) {
        if (byte != '\r' && (byte != '\n' || !is_one_line)) clean += byte;
    }
    return clean;
}

void edit_with_control_key(Ui& ui, TextEdit& edit, const Keystroke& stroke, bool is_one_line) {
    const char32_t letter = stroke.character;
    if (letter == 'a') edit.select(0, edit.text().size());
    if ((letter == 'c' || letter == 'x') && edit.has_selection()) ui.window.set_clipboard(edit.selected());
    if (letter == 'x') edit.insert("");
    if (letter == 'v') edit.insert(pasted(ui.window.clipboard(), is_one_line));
    if (letter == 'z' && !stroke.shift) edit.undo();
    if (letter == 'y' || (letter == 'z' && stroke.shift)) edit.redo();
}

void paint_field_text(Ui& ui, Rect box, const Pointer& pointer, bool was_focused) {
    Canvas& canvas = ui.canvas();
    TextEdit& edit = ui.field_text;
    const auto x_of = [&](std::size_t position) {
        return canvas.width(std::string_view(edit.text()).substr(0, position), code_font);
    };
    const float left = box.x - std::max(x_of(edit.caret()) - box.w + 2, 0.0F);
    if (pointer.pressed && was_focused)
        edit.move_to(canvas.fitting(edit.text(), code_font, ui.input.mouse.x - left + 4), ui.input.shift);
    if (pointer.double_clicked) edit.select(0, edit.text().size());
    const Clip clip(canvas, box.grown(2, 0));
    const float from = x_of(edit.selection_begin());
    canvas.fill({left + from, box.y + 4, x_of(edit.selection_end()) - from, box.h - 8},
                with_alpha(ui.theme().accent, 0.35F));
    canvas.fill({left + x_of(edit.caret()) - 0.5F, box.y + 4, 1.6F, box.h - 8}, ui.theme().text);
    canvas.text({left, box.centre().y}, edit.text(), code_font, ui.theme().text);
}

} // namespace

float button_width(Ui& ui, std::string_view label, const ButtonLook& look) {
    const bool is_quiet = look.emphasis == Emphasis::Quiet;
    return std::ceil(ui.canvas().width(label, is_quiet ? small_font : chosen_font)) +
           (is_quiet               ? 18
            : ui.screen().w < 1560 ? 20
                                   : 26) +
           (look.opens_menu ? arrow_width : 0);
}

bool button(Ui& ui, const std::string& name, Rect box, std::string_view label, const ButtonLook& look) {
    const Theme& theme = ui.theme();
    Canvas& canvas = ui.canvas();
    const Pointer pointer = ui.pointer(name, box);
    const bool is_chosen = look.emphasis == Emphasis::Chosen, is_quiet = look.emphasis == Emphasis::Quiet;
    const Colour resting = is_chosen ? theme.accent : is_quiet ? mix(theme.panel, theme.control, 0.5F) : theme.control;
    canvas.fill(box,
                !pointer.hovered ? resting
                : is_chosen      ? mix(theme.accent, theme.text, 0.15F)
                                 : theme.control_hover,
                5);
    const Colour ink = is_chosen ? theme.on_accent : theme.text;
    if (look.opens_menu) {
        const Point tip{box.cut_right(arrow_width).x + 3, box.centre().y + 2.5F};
        canvas.line({tip.x - 3.5F, tip.y - 3.5F}, tip, ink, 1.3F);
        canvas.line({tip.x + 3.5F, tip.y - 3.5F}, tip, ink, 1.3F);
    }
    canvas.text_in(box.grown(-3, 0), label,
                   is_chosen  ? chosen_font
                   : is_quiet ? small_font
                              : button_font,
                   ink, Align::Centre);
    if (pointer.hovered && !pointer.held && !look.tip.empty()) ui.tooltip(look.tip);
    return pointer.released;
}

bool ButtonRow::add(const std::string& name, std::string_view label, const ButtonLook& look) {
    const float width = button_width(ui, label, look);
    last = from_right ? line.cut_right(width, gap) : line.cut_left(width, gap);
    return button(ui, name, last, label, look);
}

void ButtonRow::caption(std::string_view text) {
    line.cut_left(ui.canvas().text(line.left_middle(), text, button_font, ui.theme().muted), 10);
}

bool check_box(Ui& ui, const std::string& name, Rect& flow, std::string_view label, bool is_checked) {
    const Theme& theme = ui.theme();
    Canvas& canvas = ui.canvas();
    Rect text{flow.x + 26, flow.y + 5, flow.w - 26, 0};
    canvas.paragraph(text, label, button_font, theme.text);
    const Rect row = flow.cut_top(text.y - flow.y + 5), box{row.x, row.y + 7, 17, 17};
    const Pointer pointer = ui.pointer(name, row);
    if (is_checked) {
        canvas.fill(box, theme.accent, 4);
        canvas.line({box.x + 4, box.y + 9}, {box.x + 7.5F, box.y + 12.5F}, theme.on_accent, 2);
        canvas.line({box.x + 7.5F, box.y + 12.5F}, {box.x + 13, box.y + 5}, theme.on_accent, 2);
    } else {
        canvas.outline(box, pointer.hovered ? theme.text : theme.muted, 4, 1.5F);
    }
    return pointer.released;
}

bool wide_button(Ui& ui, const std::string& name, Rect& flow, std::string_view label) {
    Rect box = flow.cut_top(control_height - 2, 6);
    box.w = std::min(box.w, button_width(ui, label));
    return button(ui, name, box, label);
}

std::optional<double> slider(Ui& ui, const std::string& name, Rect box, double position) {
    constexpr float knob = 16;
    const Pointer pointer = ui.pointer(name, box);
    const Rect track = box.centred(box.w - knob, 5);
    const float filled = track.w * static_cast<float>(std::clamp(position, 0.0, 1.0));
    ui.canvas().fill(track, ui.theme().border, 2.5F);
    ui.canvas().fill({track.x, track.y, filled, track.h}, ui.theme().accent, 2.5F);
    const Rect handle = Rect{track.x + filled, track.centre().y}.grown(knob / 2 + (pointer.hovered ? 1 : 0));
    ui.canvas().fill(handle, ui.theme().text, knob);
    const Point moved = ui.mouse_movement();
    // A press on the knob, or a still mouse, must not nudge the value.
    if (!pointer.held || (pointer.pressed ? handle.contains(ui.input.mouse) : moved.x == 0)) return {};
    return std::clamp((ui.input.mouse.x - track.x) / track.w, 0.0F, 1.0F);
}

bool is_edit_key(const Keystroke& stroke) {
    if (stroke.key == Key::Character)
        return !stroke.control || std::u32string_view(U"acxvzy").find(stroke.character) != std::u32string_view::npos;
    constexpr std::array keys{Key::Backspace, Key::Delete, Key::Left, Key::Right, Key::Home, Key::End};
    return std::ranges::count(keys, stroke.key) > 0;
}

void edit_with_key(Ui& ui, TextEdit& edit, const Keystroke& stroke, bool is_one_line) {
    const bool forward = stroke.key == Key::Right || stroke.key == Key::Delete || stroke.key == Key::End;
    switch (stroke.key) {
    case Key::Character:
        if (stroke.control) return edit_with_control_key(ui, edit, stroke, is_one_line);
        edit.insert(to_utf8(stroke.character));
        return;
    case Key::Backspace:
    case Key::Delete:
        edit.erase(forward, stroke.control);
        return;
    case Key::Left:
    case Key::Right:
        if (edit.has_selection() && !stroke.shift)
            edit.move_to(forward ? edit.selection_end() : edit.selection_begin());
        else
            edit.move_to(edit.neighbour(forward, stroke.control), stroke.shift);
        return;
    case Key::Home:
    case Key::End:
        if (stroke.control)
            edit.move_to(forward ? edit.text().size() : 0, stroke.shift);
        else
            edit.move_to(forward ? edit.line_end() : edit.line_start(), stroke.shift);
        return;
    default:
        return;
    }
}

void focus_field(Ui& ui, const std::string& name, const std::string& text) {
    ui.focus = name;
    ui.field_text = TextEdit(text);
    ui.field_text.select(0, text.size());
    ui.hold_focus();
}

std::optional<std::string> text_field(Ui& ui, const std::string& name, Rect box, const std::string& text,
                                      const FieldLook& look) {
    const Theme& theme = ui.theme();
    const Pointer pointer = ui.pointer(name, box);
    const bool was_focused = ui.focus == name;
    // On release, by when any other field has handed in its text.
    if (pointer.released && !was_focused) focus_field(ui, name, text);
    if (ui.focus != name) {
        if (!look.is_quiet || pointer.hovered) ui.canvas().add(Shape{box, theme.background, theme.border, 5, 1});
        ui.canvas().text_in(box.grown(-7, 0), text.empty() ? look.placeholder : text,
                            text.empty() ? small_font : code_font, text.empty() ? theme.muted : theme.text, look.align);
        return {};
    }
    ui.hold_focus();
    for (const Keystroke& stroke : ui.input.keys) edit_with_key(ui, ui.field_text, stroke, true);
    std::erase_if(ui.input.keys, is_edit_key);
    ui.canvas().add(Shape{box, theme.background, theme.accent, 5, 1.5F});
    paint_field_text(ui, box.grown(-7, 0), pointer, was_focused);
    const bool entered = ui.take_key(Key::Enter), left = !look.needs_enter && ui.mouse_pressed() && !pointer.hovered;
    if (entered || left || ui.take_key(Key::Escape)) ui.focus.clear();
    if (entered || (left && ui.field_text.text() != text)) return ui.field_text.text();
    return {};
}

Rect panel(Ui& ui, Rect box) {
    // Only the ends are rounded: a plain box costs a software renderer far less.
    constexpr float radius = 7;
    ui.canvas().fill(box.grown(0, -radius), ui.theme().panel);
    ui.canvas().fill({box.x, box.y, box.w, 2 * radius}, ui.theme().panel, radius);
    ui.canvas().fill({box.x, box.bottom() - 2 * radius, box.w, 2 * radius}, ui.theme().panel, radius);
    return box;
}

} // namespace gridlens::view
