// Points and boxes in layout units, which the renderer scales to pixels. y runs down.
#pragma once

#include <algorithm>

namespace gridlens::view {

struct Point {
    float x = 0, y = 0;
};

struct Rect {
    float x = 0, y = 0, w = 0, h = 0;

    float right() const { return x + w; }
    float bottom() const { return y + h; }
    Point centre() const { return {x + w / 2, y + h / 2}; }
    Point left_middle() const { return {x, y + h / 2}; }
    Point right_middle() const { return {x + w, y + h / 2}; }
    bool empty() const { return w <= 0 || h <= 0; }
    bool contains(Point at) const { return at.x >= x && at.x < right() && at.y >= y && at.y < bottom(); }
    bool operator==(const Rect&) const = default;

    Rect grown(float across, float down) const { return {x - across, y - down, w + 2 * across, h + 2 * down}; }
    Rect grown(float margin) const { return grown(margin, margin); }
    Rect centred(float width, float height) const { return {x + (w - width) / 2, y + (h - height) / 2, width, height}; }
    Rect within(const Rect& other) const {
        const float left = std::max(x, other.x), top = std::max(y, other.y);
        return {left, top, std::min(right(), other.right()) - left, std::min(bottom(), other.bottom()) - top};
    }

    /// Each takes a strip off one side, and then a gap, and returns the strip.
    Rect cut_top(float height, float gap = 0) {
        const Rect strip{x, y, w, height};
        y += height + gap;
        h -= height + gap;
        return strip;
    }
    Rect cut_bottom(float height, float gap = 0) {
        h -= height + gap;
        return {x, bottom() + gap, w, height};
    }
    Rect cut_left(float width, float gap = 0) {
        const Rect strip{x, y, width, h};
        x += width + gap;
        w -= width + gap;
        return strip;
    }
    Rect cut_right(float width, float gap = 0) {
        w -= width + gap;
        return {right() + gap, y, width, h};
    }
};

} // namespace gridlens::view
