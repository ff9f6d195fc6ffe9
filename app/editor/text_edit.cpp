#include "app/editor/text_edit.h"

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

} // namespace

void TextEdit::move_to(std::size_t position, bool extend) {
    position = std::min(position, text().size());
    while (position > 0 && continues_character(text()[position])) --position;
    now_.caret = position;
    if (!extend) now_.anchor = position;
    typing_ = false;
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
    return caret() == 0 ? 0 : text().rfind('\n', caret() - 1) + 1;
}

std::size_t TextEdit::line_end() const {
    return std::min(text().find('\n', caret()), text().size());
}

void TextEdit::remember(bool is_typing) {
    constexpr std::size_t budget = 64 << 20;
    if (!is_typing || !typing_) undo_.push_back(now_);
    if (undo_.size() > 1 + budget / (text().size() + 4096)) undo_.erase(undo_.begin());
    redo_.clear();
    typing_ = is_typing;
}

void TextEdit::insert(std::string_view added) {
    if (added.empty() && !has_selection()) return;
    remember(added.size() == 1 && is_in_word(added[0]));
    now_.text.replace(selection_begin(), selection_end() - selection_begin(), added);
    now_.caret = now_.anchor = selection_begin() + added.size();
}

void TextEdit::break_line() {
    const std::size_t start = line_start(), end = std::min(text().find_first_not_of(" \t", start), caret());
    insert("\n" + text().substr(start, end - start));
}

void TextEdit::erase(bool forward, bool by_word) {
    if (!has_selection()) move_to(neighbour(forward, by_word), true);
    insert("");
}

void TextEdit::replace_all(std::string text) {
    remember(false);
    now_.text = std::move(text);
    move_to(caret());
}

void TextEdit::restore(std::vector<State>& from, std::vector<State>& to) {
    if (from.empty()) return;
    to.push_back(std::move(now_));
    now_ = std::move(from.back());
    from.pop_back();
    typing_ = false;
}

void TextEdit::undo() {
    restore(undo_, redo_);
}

void TextEdit::redo() {
    restore(redo_, undo_);
}

} // namespace gridlens::view
