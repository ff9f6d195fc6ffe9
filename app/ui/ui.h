// The frame that panels build. Dear ImGui places, scrolls and hit-tests; what is seen goes on a canvas, so the user's
// text is never a format string or an ID.
#pragma once

#include "app/editor/text_edit.h"
#include "app/ui/window.h"

namespace gridlens::view {

struct Pointer {
    bool hovered = false, pressed = false, held = false;
    bool clicked = false; ///< Released where it was pressed, without a drag.
    bool double_clicked = false;
    bool released = false; ///< Over the box, after a press on it.
};

struct Appearance {
    RenderTarget target;
    bool light = false;
    float smallest_text = 10;
};

class Ui {
public:
    explicit Ui(Window& window);
    Ui(const Ui&) = delete;
    Ui& operator=(const Ui&) = delete;
    ~Ui();

    Window& window;
    Fonts fonts;
    Renderer renderer{fonts};
    Input input; ///< With the mouse in layout units. A panel removes the keys that it uses.

    /// The field or editor that takes the keys; empty for none.
    std::string focus;
    TextEdit field_text;

    void begin_frame(const Appearance& appearance, double seconds_passed);
    void end_frame();
    /// Draws the frame that has ended, with OpenGL. A frame need not be painted.
    void paint();

    Rect screen() const { return screen_; }
    Canvas& canvas() { return open_.back()->canvas; }
    const Theme& theme() const { return theme_of(appearance_.light); }
    bool has_popup() const;

    /// Where boxes overlap, the first one asked for wins. Names are ours, and distinct within a frame.
    Pointer pointer(const std::string& name, Rect box);
    Point mouse_movement() const;
    bool mouse_pressed() const;
    /// Shown beside the mouse, this frame.
    void tooltip(std::string text) { tooltip_ = std::move(text); }
    /// Removes the keystroke if it is there.
    bool take_key(Key key);
    /// Keeps the focus for another frame; a field that is no longer drawn loses it.
    void hold_focus() { focus_is_held_ = true; }

    /// Adds a box to the description.
    void describe(const std::string& name, Rect box);
    /// The last frame's controls and text with their places in pixels, a line each, if `keep_description`.
    const std::string& description() const { return description_; }
    bool keep_description = false;
    /// The control that the mouse held in the last frame; empty for none.
    const std::string& held_control() const { return held_; }

private:
    friend class PanelArea;
    friend class Popup;
    struct Sheet {
        Canvas canvas;
        Ui* ui;
    };
    void open_sheet(Rect clip);
    void close_sheet();
    void add_tooltip();

    Appearance appearance_;
    Rect screen_;
    std::deque<Sheet> sheets_;
    std::vector<Sheet*> open_;
    std::string tooltip_, description_, held_;
    bool focus_is_held_ = false;
};

/// A part of the window, which scrolls if more is cut from `flow` than it has room for.
class PanelArea {
public:
    PanelArea(Ui& ui, const char* name, Rect box, Point padding, bool scrolls = true);
    PanelArea(const PanelArea&) = delete;
    PanelArea& operator=(const PanelArea&) = delete;
    ~PanelArea();

    Rect flow;

    /// `top` and `bottom` are where they lie this frame. Takes effect on the next.
    void bring_into_view(float top, float bottom) const;
    void scroll_to(float top) const;
    /// How much has been cut from `flow`.
    float used() const { return box_.h - flow.h; }

private:
    Ui& ui_;
    Rect box_;
    Point padding_;
    bool scrolls_;
};

/// A menu or a dialog over the rest. It closes on a click outside, or on Escape.
class Popup {
public:
    /// `place.h` of 0 follows the content.
    Popup(Ui& ui, const char* name, bool open_now, Rect place);
    Popup(const Popup&) = delete;
    Popup& operator=(const Popup&) = delete;
    ~Popup();

    Rect flow;

    explicit operator bool() const { return is_open_; }
    void close() const;
    /// Closes the popup when it is chosen.
    bool item(const std::string& name, std::string_view label, bool is_current = false, std::string_view hint = {});
    void heading(std::string_view text);
    void note(std::string_view text);

private:
    Ui& ui_;
    bool is_open_ = false, follows_content_;
};

/// Where a menu of this width hangs from its button.
Rect below(Rect button, float width);

} // namespace gridlens::view
