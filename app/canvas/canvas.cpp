#include "app/canvas/canvas.h"

#include "sim/text/utf8.h"

#include <cmath>

namespace gridlens::view {
namespace {

/// The last place up to `most` where a line may end, or `most` if there is none.
std::size_t last_break(std::string_view text, std::size_t most) {
    std::size_t found = most, at = 0;
    for (char32_t before = next_character(text, at); at <= most;) {
        const std::size_t start = at;
        const char32_t after = next_character(text, at);
        if (text[start] == ' ' || (before != ' ' && may_break_between(before, after))) found = start;
        before = after;
    }
    return found;
}

} // namespace

Canvas::Canvas(Fonts& fonts, const Theme& theme, Rect clip, float smallest_text)
    : fonts_(&fonts), theme_(&theme), smallest_text_(smallest_text), list_{Layer{.clip = clip}} {}

void Canvas::new_layer(Rect clip) {
    const Layer& last = list_.back();
    if (last.mosaics.empty() && last.shapes.empty() && last.labels.empty()) list_.pop_back();
    list_.push_back({.clip = clip});
}

void Canvas::add(const Shape& shape) {
    if (shape.mark == Mark::Line || !shape.box.within(clip()).empty()) list_.back().shapes.push_back(shape);
}

void Canvas::add(Mosaic mosaic) {
    if (!mosaic.tiles.empty()) list_.back().mosaics.push_back(std::move(mosaic));
}

void Canvas::fill(Rect box, Colour colour, float radius) {
    add(Shape{.box = box, .fill = colour, .radius = radius});
}

void Canvas::outline(Rect box, Colour colour, float radius, float width) {
    add(Shape{.box = box, .stroke = colour, .radius = radius, .stroke_width = width});
}

void Canvas::line(Point from, Point to, Colour colour, float width) {
    add(Shape{{from.x, from.y, to.x - from.x, to.y - from.y}, {}, colour, 0, width, Mark::Line});
}

float Canvas::width(std::string_view text, Font font) const {
    return fonts_->width(text, legible(font));
}

float Canvas::line_height(Font font) const {
    return std::round(legible(font).size * 1.42F);
}

float Canvas::text(Point at, std::string_view text, Font font, Colour colour, Align align) {
    constexpr float half_capital = 0.36F;
    font = legible(font);
    const float span = width(text, font);
    at.x -= align == Align::Left ? 0 : align == Align::Centre ? span / 2 : span;
    if (!Rect{at.x, at.y - font.size, span, 2 * font.size}.within(clip()).empty()) {
        list_.back().labels.push_back({{at.x, at.y + half_capital * font.size}, std::string(text), font, colour});
    }
    return span;
}

std::size_t Canvas::fitting(std::string_view text, Font font, float width) const {
    font = legible(font);
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t start = at;
        width -= fonts_->glyph(font.face, next_character(text, at)).advance * font.size;
        if (width < -0.01F) return start;
    }
    return text.size();
}

float Canvas::text_in(Rect box, std::string_view text, Font font, Colour colour, Align align) {
    const Point at = align == Align::Left     ? box.left_middle()
                     : align == Align::Centre ? box.centre()
                                              : box.right_middle();
    if (fitting(text, font, box.w) == text.size()) return this->text(at, text, font, colour, align);
    const std::string start(text.substr(0, fitting(text, font, box.w - width("…", font))));
    return start.empty() ? 0 : this->text(at, start + "…", font, colour, align);
}

std::vector<std::string_view> Canvas::wrap(std::string_view text, Font font, float width) const {
    std::vector<std::string_view> lines;
    while (!text.empty()) {
        const std::size_t fits = fitting(text, font, width);
        std::size_t end = text.substr(0, fits + 1).find('\n');
        if (end == std::string_view::npos) end = fits == text.size() ? fits : last_break(text, fits);
        if (end == 0 && text.front() != '\n') next_character(text, end);
        lines.push_back(text.substr(0, end));
        text.remove_prefix(end);
        if (text.starts_with(' ') || text.starts_with('\n')) text.remove_prefix(1);
    }
    return lines;
}

void Canvas::paragraph(Rect& area, std::string_view text, Font font, Colour colour, std::size_t most_lines) {
    const std::vector<std::string_view> lines = wrap(text, font, area.w);
    for (std::size_t number = 0; number < std::min(lines.size(), most_lines); ++number) {
        const auto start = static_cast<std::size_t>(lines[number].data() - text.data());
        text_in(area.cut_top(line_height(font)), number + 1 == most_lines ? text.substr(start) : lines[number], font,
                colour);
    }
}

} // namespace gridlens::view
