// The mouse, the keys and the caret of source text that is being edited.
#pragma once

#include "app/editor/source_layout.h"
#include "app/ui/workspace.h"

namespace gridlens::view {

inline constexpr const char* editor_focus = "editor";

/// Where the rows of a source layout lie.
struct SourcePage {
    Rect box; ///< Its top is that of the first row, which may be scrolled out of view.
    float gutter = 0, row_height = 0;

    float text_left() const { return box.x + gutter; }
    Rect row(std::size_t number) const {
        return {box.x, box.y + row_height * static_cast<float>(number), box.w, row_height};
    }
    std::size_t row_at(float y) const { return static_cast<std::size_t>(std::max((y - box.y) / row_height, 0.0F)); }
};

/// `text` is that of the workspace's document, and `layout` must be of it. Says whether the caret is about to move.
bool run_editor(Workspace& work, const TextEdit& text, const SourceLayout& layout, const SourcePage& page,
                const Pointer& pointer);
void move_caret(Workspace& work, std::size_t position, bool extend = false);

/// With the selection, on one row.
void paint_caret(Ui& ui, const TextEdit& text, const SourceLayout& layout, const SourcePage& page, std::size_t row);

} // namespace gridlens::view
