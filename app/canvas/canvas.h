// A display list and the means to fill it. The shaders and the SVG writer draw the same list.
#pragma once

#include "app/canvas/fonts.h"
#include "app/canvas/geometry.h"
#include "app/canvas/palette.h"

namespace gridlens::view {

/// The shaders know these by number.
enum class Mark : std::uint8_t { None, Slash, Cross, Corner, Dashes, Dots, Rings, Line };

/// A rounded box. For a Line, the box runs from its corner by its size, which may be negative.
struct Shape {
    Rect box;
    Colour fill, stroke;
    float radius = 0, stroke_width = 0;
    Mark mark = Mark::None;
};

struct Label {
    Point at; ///< The left end of the baseline.
    std::string text;
    Font font;
    Colour colour;
};

struct Span {
    float from = 0, to = 0;
};

/// Cells too small for shapes. Slash and Dots become patterns that run across the cells.
struct Mosaic {
    struct Tile {
        Colour fill;
        Mark mark = Mark::None;
        bool operator==(const Tile&) const = default;
    };
    std::vector<Span> columns, rows; ///< Ascending.
    std::vector<Tile> tiles;         ///< Row by row. One with no alpha is left out.
};

/// Drawn in the order of its members.
struct Layer {
    Rect clip;
    std::vector<Mosaic> mosaics;
    std::vector<Shape> shapes;
    std::vector<Label> labels;
};

using DisplayList = std::vector<Layer>;

enum class Align : std::uint8_t { Left, Centre, Right };

inline constexpr Font body_font{Face::Text, 15}, strong_font{Face::Strong, 15}, small_font{Face::Text, 13},
    code_font{Face::Code, 14.5}, heading_font{Face::Strong, 17}, headline_font{Face::Strong, 21};

class Canvas {
public:
    /// Text smaller than `smallest_text` is enlarged to it.
    Canvas(Fonts& fonts, const Theme& theme, Rect clip, float smallest_text = 10);

    const Theme& theme() const { return *theme_; }
    const DisplayList& list() const { return list_; }
    Rect clip() const { return list_.back().clip; }
    float smallest_text() const { return smallest_text_; }

    /// What follows is drawn over all that came before.
    void new_layer(Rect clip);

    void add(const Shape& shape);
    void add(Mosaic mosaic);
    void fill(Rect box, Colour colour, float radius = 0);
    void outline(Rect box, Colour colour, float radius, float width = 1);
    void line(Point from, Point to, Colour colour, float width = 1.5F);

    /// `at.y` is the middle of the line. Returns the width.
    float text(Point at, std::string_view text, Font font, Colour colour, Align align = Align::Left);
    /// One line in the middle of `box`, cut short with an ellipsis if need be.
    float text_in(Rect box, std::string_view text, Font font, Colour colour, Align align = Align::Left);
    /// Wraps to the width of `area`, and cuts what it used off its top.
    void paragraph(Rect& area, std::string_view text, Font font, Colour colour, std::size_t most_lines = 1000);

    float width(std::string_view text, Font font) const;
    float line_height(Font font) const;
    /// Breaks at line ends, then at spaces, then anywhere.
    std::vector<std::string_view> wrap(std::string_view text, Font font, float width) const;
    /// How many bytes of `text` fit in `width`.
    std::size_t fitting(std::string_view text, Font font, float width) const;

private:
    Font legible(Font font) const { return {font.face, std::max(font.size, smallest_text_)}; }

    Fonts* fonts_;
    const Theme* theme_;
    float smallest_text_;
    DisplayList list_;
};

/// Narrows a canvas's clip while it lives.
class Clip {
public:
    Clip(Canvas& canvas, Rect box) : canvas_(canvas), outer_(canvas.clip()) { canvas.new_layer(box.within(outer_)); }
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;
    ~Clip() { canvas_.new_layer(outer_); }

private:
    Canvas& canvas_;
    Rect outer_;
};

} // namespace gridlens::view
