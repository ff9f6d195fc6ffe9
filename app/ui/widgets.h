// Buttons, check boxes, sliders and text fields.
#pragma once

#include "app/ui/ui.h"

namespace gridlens::view {

inline constexpr float control_height = 32, panel_padding = 16, panel_gap = 12;

enum class Emphasis : std::uint8_t { Normal, Chosen, Quiet };

struct ButtonLook {
    Emphasis emphasis = Emphasis::Normal;
    std::string tip;
    bool opens_menu = false;
};

inline ButtonLook chosen_if(bool is_chosen, std::string tip = {}) {
    return {is_chosen ? Emphasis::Chosen : Emphasis::Normal, std::move(tip)};
}

float button_width(Ui& ui, std::string_view label, const ButtonLook& look = {});
bool button(Ui& ui, const std::string& name, Rect box, std::string_view label, const ButtonLook& look = {});

/// Lays buttons along a line, from its left or its right.
struct ButtonRow {
    Ui& ui;
    Rect& line;
    bool from_right = false;
    float gap = 6;
    Rect last;

    bool add(const std::string& name, std::string_view label, const ButtonLook& look = {});
    void caption(std::string_view text);
};

/// These cut their room off the top of `flow`, and say whether they were clicked.
bool check_box(Ui& ui, const std::string& name, Rect& flow, std::string_view label, bool is_checked);
bool wide_button(Ui& ui, const std::string& name, Rect& flow, std::string_view label);

/// From 0 to 1. Returns the new position while it is held.
std::optional<double> slider(Ui& ui, const std::string& name, Rect box, double position);

struct FieldLook {
    Align align = Align::Left;
    bool is_quiet = false;    ///< It has no box until it is pointed at.
    bool needs_enter = false; ///< A click elsewhere does not hand in the text.
    std::string placeholder;
};

/// Returns what was typed, on Enter or a click elsewhere.
std::optional<std::string> text_field(Ui& ui, const std::string& name, Rect box, const std::string& text,
                                      const FieldLook& look = {});
void focus_field(Ui& ui, const std::string& name, const std::string& text);

/// The keys that fields and the editor share.
bool is_edit_key(const Keystroke& stroke);
void edit_with_key(Ui& ui, TextEdit& edit, const Keystroke& stroke, bool is_one_line);

/// Paints a panel's background and returns its box.
Rect panel(Ui& ui, Rect box);

} // namespace gridlens::view
