#include "app/editor/text_edit.h"

#include "sim/text/strings.h"

#include <algorithm>
#include <cctype>

namespace gridlens::view {
namespace {

bool continues_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

bool is_in_word(char byte) {
    return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || (byte & 0x80) != 0;
}

std::size_t start_of_line(std::string_view text, std::size_t position) {
    return position == 0 ? 0 : text.rfind('\n', position - 1) + 1;
}

std::string_view indent_of(std::string_view text, std::size_t start) {
    return text.substr(start, text.find_first_not_of(" \t", start) - start);
}

} // namespace

void TextEdit::move_to(std::size_t position, bool extend) {
    position = std::min(position, text().size());
    while (position > 0 && continues_character(text()[position])) --position;
    now_.caret = position;
    if (!extend) now_.anchor = position;
    last_ = Stroke::Other;
}

void TextEdit::select(std::size_t begin, std::size_t end) {
    move_to(begin);
    move_to(end, true);
}

void TextEdit::select_word() {
    std::size_t begin = caret(), end = caret();
    while (begin > 0 && is_in_word(text()[begin - 1])) --begin;
    while (end < text().size() && is_in_word(text()[end])) ++end;
    select(begin, end);
}

std::size_t TextEdit::neighbour(bool forward, bool by_word) const {
    std::size_t at = caret();
    const auto can_move = [&] { return forward ? at < text().size() : at > 0; };
    const auto next_is_in_word = [&] { return is_in_word(text()[forward ? at : at - 1]); };
    const auto move = [&] {
        do at = forward ? at + 1 : at - 1;
        while (can_move() && continues_character(text()[at]));
    };
    if (!by_word && can_move()) move();
    while (by_word && can_move() && !next_is_in_word()) move();
    while (by_word && can_move() && next_is_in_word()) move();
    return at;
}

std::size_t TextEdit::line_start() const {
    return start_of_line(text(), caret());
}

std::size_t TextEdit::line_end() const {
    return std::min(text().find('\n', caret()), text().size());
}

void TextEdit::remember(Stroke stroke) {
    using enum Stroke;
    constexpr std::size_t budget = 64 << 20;
    const bool continues = stroke != Other && (stroke == last_ || (stroke == Separator && last_ == Letter) ||
                                               (stroke == EraseLetter && last_ == EraseSeparator));
    if (!continues) undo_.push_back(now_);
    if (undo_.size() > 1 + budget / (text().size() + 4096)) undo_.erase(undo_.begin());
    redo_.clear();
    last_ = stroke;
}

void TextEdit::replace_selection(std::string_view added, Stroke stroke) {
    if (added.empty() && !has_selection()) return;
    remember(stroke);
    now_.text.replace(selection_begin(), selection_end() - selection_begin(), added);
    now_.caret = now_.anchor = selection_begin() + added.size();
}

void TextEdit::insert(std::string_view added) {
    const bool is_keystroke =
        !added.empty() && added != "\n" && std::ranges::all_of(added.substr(1), continues_character);
    replace_selection(added, !is_keystroke ? Stroke::Other : is_in_word(added[0]) ? Stroke::Letter : Stroke::Separator);
}

void TextEdit::type(std::string_view character) {
    const std::size_t start = line_start();
    if (character == "}" && !has_selection() && text().find_first_not_of(" \t", start) >= caret()) {
        // It lines up with the line that opened it.
        std::size_t at = start;
        int open = 1;
        for (; at > 0 && open > 0; --at) open += (text()[at - 1] == '}' ? 1 : 0) - (text()[at - 1] == '{' ? 1 : 0);
        const std::size_t indent = indent_of(text(), start_of_line(text(), at)).size();
        if (open == 0 && start + indent < caret()) select(start + indent, caret());
    }
    insert(character);
}

std::string TextEdit::indent_level() const {
    for (std::size_t brace = text().find("{\n"); brace != std::string::npos; brace = text().find("{\n", brace + 1)) {
        const std::string_view outer = indent_of(text(), start_of_line(text(), brace)),
                               inner = indent_of(text(), brace + 2);
        if (inner.size() > outer.size()) return std::string(inner.substr(outer.size()));
    }
    return "  ";
}

void TextEdit::break_line() {
    const std::size_t start = start_of_line(text(), selection_begin());
    const std::string_view before = std::string_view(text()).substr(start, selection_begin() - start);
    const std::string outer = "\n" + std::string(indent_of(before, 0));
    const bool opens = trimmed(before).ends_with('{'), closes = text().compare(selection_end(), 1, "}") == 0;
    replace_selection(outer + (opens ? indent_level() : "") + (opens && closes ? outer : ""), Stroke::Other);
    if (opens && closes) move_to(caret() - outer.size());
}

void TextEdit::indent() {
    if (selected().find('\n') == std::string::npos) return replace_selection(indent_level(), Stroke::Other);
    shift_lines(true);
}

void TextEdit::unindent() {
    shift_lines(false);
}

void TextEdit::shift_lines(bool inwards) {
    const std::string level = indent_level();
    const std::size_t first = start_of_line(text(), selection_begin());
    State shifted = now_;
    // From the last line up, so that the lines still to come stay where they were.
    for (std::size_t start = start_of_line(text(), selection_end() - (has_selection() ? 1 : 0));;
         start = start_of_line(text(), start - 1)) {
        const std::string_view indent = indent_of(text(), start);
        const std::size_t added = inwards && text()[start] != '\n' ? level.size() : 0;
        const std::size_t removed = inwards ? 0 : indent.starts_with('\t') ? 1 : std::min(indent.size(), level.size());
        shifted.text.replace(start, removed, level, 0, added);
        for (std::size_t* end : {&shifted.caret, &shifted.anchor}) {
            if (*end > start) *end = std::max(*end, start + removed) - removed + added;
        }
        if (start == first) break;
    }
    if (shifted.text == text()) return;
    remember(Stroke::Other);
    now_ = std::move(shifted);
}

void TextEdit::erase(bool forward, bool by_word) {
    if (has_selection()) return replace_selection("", Stroke::Other);
    const std::size_t from = std::min(caret(), neighbour(forward, by_word)),
                      to = std::max(caret(), neighbour(forward, by_word));
    if (from == to) return;
    remember(by_word ? Stroke::Other : is_in_word(text()[from]) ? Stroke::EraseLetter : Stroke::EraseSeparator);
    now_.text.erase(from, to - from);
    now_.caret = now_.anchor = from;
}

void TextEdit::replace_all(std::string text) {
    remember(Stroke::Other);
    now_.text = std::move(text);
    move_to(caret());
}

void TextEdit::restore(std::vector<State>& from, std::vector<State>& to) {
    if (from.empty()) return;
    to.push_back(std::move(now_));
    now_ = std::move(from.back());
    from.pop_back();
    last_ = Stroke::Other;
}

void TextEdit::undo() {
    restore(undo_, redo_);
}

void TextEdit::redo() {
    restore(redo_, undo_);
}

} // namespace gridlens::view
