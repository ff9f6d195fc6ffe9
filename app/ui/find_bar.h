// Finds text in the source on view, as it is typed.
#pragma once

#include "app/ui/editor.h"

namespace gridlens::view {

class FindBar {
public:
    /// The search starts at `from`, a position in the text.
    void open(Ui& ui, std::size_t from);
    void close() { is_open_ = false; }
    bool is_open() const { return is_open_; }

    /// Returns the position of a match to bring into view.
    std::optional<std::size_t> draw(Ui& ui, Rect line, const std::string& text);
    void paint_matches(Ui& ui, const SourceLayout& layout, const SourcePage& page, std::size_t row) const;
    /// Where the current match begins and ends.
    std::optional<std::pair<std::size_t, std::size_t>> current() const;

private:
    std::string query_;
    std::vector<std::size_t> matches_;
    std::size_t from_ = 0; ///< The current match is the first at or after this.
    std::size_t current_ = 0;
    bool is_open_ = false, is_new_ = false;
};

} // namespace gridlens::view
