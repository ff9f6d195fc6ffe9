// Text being edited: the caret, the selection and undo. Positions are bytes of UTF-8.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace gridlens::view {

class TextEdit {
public:
    explicit TextEdit(std::string text = {}) : now_{std::move(text)} {}

    const std::string& text() const { return now_.text; }
    std::size_t caret() const { return now_.caret; }
    std::size_t selection_begin() const { return std::min(now_.caret, now_.anchor); }
    std::size_t selection_end() const { return std::max(now_.caret, now_.anchor); }
    bool has_selection() const { return now_.caret != now_.anchor; }
    std::string selected() const { return text().substr(selection_begin(), selection_end() - selection_begin()); }

    void move_to(std::size_t position, bool extend = false);
    void select(std::size_t begin, std::size_t end);
    void select_word();
    /// A character or a word from the caret.
    std::size_t neighbour(bool forward, bool by_word) const;
    std::size_t line_start() const;
    std::size_t line_end() const;

    /// Replaces the selection.
    void insert(std::string_view text);
    /// As `insert`, but a closing brace that starts its line goes back a level.
    void type(std::string_view character);
    /// Keeps the line's indent, and adds a level after an opening brace.
    void break_line();
    /// Moves the selected lines in by a level. With no line end selected, it inserts one level at the caret.
    void indent();
    /// Moves the selected lines, or the caret's, out by a level.
    void unindent();
    void erase(bool forward, bool by_word);
    /// Can be undone, like any edit.
    void replace_all(std::string text);
    void undo();
    void redo();

private:
    struct State {
        std::string text;
        std::size_t caret = 0, anchor = 0;
    };
    /// Keystrokes of one kind are undone together, a word and what follows it at a time.
    enum class Stroke : std::uint8_t { Other, Letter, Separator, EraseLetter, EraseSeparator };
    void remember(Stroke stroke);
    void replace_selection(std::string_view text, Stroke stroke);
    /// What one level is in this text: a tab, or some spaces.
    std::string indent_level() const;
    void shift_lines(bool inwards);
    void restore(std::vector<State>& from, std::vector<State>& to);

    State now_;
    std::vector<State> undo_, redo_;
    Stroke last_ = Stroke::Other;
};

} // namespace gridlens::view
