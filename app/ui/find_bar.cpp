#include "app/ui/find_bar.h"

#include "app/editor/text_search.h"
#include "sim/text/words.h"

namespace gridlens::view {
namespace {

constexpr const char* find_field = "find text";

} // namespace

void FindBar::open(Ui& ui, std::size_t from) {
    is_open_ = is_new_ = true;
    from_ = from;
    focus_field(ui, find_field, query_);
}

std::optional<std::pair<std::size_t, std::size_t>> FindBar::current() const {
    if (current_ >= matches_.size()) return {};
    return std::pair(matches_[current_], matches_[current_] + query_.size());
}

std::optional<std::size_t> FindBar::draw(Ui& ui, Rect line, const std::string& text) {
    const bool has_focus = ui.focus == find_field;
    const bool with_shift = std::ranges::any_of(ui.input.keys, &Keystroke::shift);
    int by = 0;
    if (has_focus && ui.take_key(Key::Enter)) by = with_shift ? -1 : 1;
    if (has_focus && ui.take_key(Key::Down)) by = 1;
    if (has_focus && ui.take_key(Key::Up)) by = -1;
    ButtonRow row{ui, line, true, 4};
    if (row.add("close find", "×", {Emphasis::Quiet}) || (has_focus && ui.take_key(Key::Escape))) close();
    if (row.add("next match", "↓", {Emphasis::Quiet, tr("The next match (Enter)")})) by = 1;
    if (row.add("previous match", "↑", {Emphasis::Quiet, tr("The previous match (Shift+Enter)")})) by = -1;
    const Rect count = line.cut_right(86, 4);
    text_field(ui, find_field, line, query_, {.placeholder = tr("Find")});
    const bool is_changed = has_focus && std::exchange(query_, ui.field_text.text()) != ui.field_text.text();
    if (!is_open_ && ui.focus == find_field) ui.focus.clear();

    matches_ = find_matches(text, query_);
    if (matches_.empty()) {
        if (!query_.empty()) ui.canvas().text_in(count, tr("No match"), small_font, ui.theme().warning, Align::Centre);
        return {};
    }
    const std::ptrdiff_t total = std::ssize(matches_);
    current_ = (std::ranges::lower_bound(matches_, from_) - matches_.begin() + by + total) % total;
    if (by != 0) from_ = matches_[current_];
    ui.canvas().text_in(count,
                        tr_in("matches of a search", "{} of {}", grouped(current_ + 1), grouped(matches_.size())),
                        small_font, ui.theme().muted, Align::Centre);
    const bool moves = std::exchange(is_new_, false) || is_changed || by != 0;
    return moves ? std::optional(matches_[current_]) : std::nullopt;
}

void FindBar::paint_matches(Ui& ui, const SourceLayout& layout, const SourcePage& page, std::size_t number) const {
    const SourceRow& row = layout.rows()[number];
    if (!is_open_ || !row.message.empty()) return;
    Canvas& canvas = ui.canvas();
    const Rect line = page.row(number);
    const auto first =
        std::ranges::upper_bound(matches_, row.begin, {}, [&](std::size_t begin) { return begin + query_.size(); });
    for (auto match = first; match != matches_.end() && *match < row.end; ++match) {
        const float left = layout.x_of(canvas, row, *match), right = layout.x_of(canvas, row, *match + query_.size());
        const Rect box{page.text_left() + left, line.y + 1, right - left, line.h - 2};
        canvas.fill(box, with_alpha(ui.theme().warning, 0.25F), 3);
        if (*match == matches_[current_]) canvas.outline(box.grown(1, 0), ui.theme().warning, 3, 1.5F);
    }
}

} // namespace gridlens::view
