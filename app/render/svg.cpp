#include "app/render/formats.h"
#include "sim/text/utf8.h"

#include <fmt/core.h>

namespace gridlens::view {
namespace {

std::string paint(const char* property, Colour colour) {
    if (colour.a == 0) return fmt::format(R"( {}="none")", property);
    const std::string solid = fmt::format(R"( {}="#{:02x}{:02x}{:02x}")", property, colour.r, colour.g, colour.b);
    return colour.a == 255 ? solid : solid + fmt::format(R"( {}-opacity="{:.2f}")", property, colour.a / 255.0);
}

std::string box_attributes(Rect box) {
    return fmt::format(R"( x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}")", box.x, box.y, std::max(box.w, 0.0F),
                       std::max(box.h, 0.0F));
}

/// The user's text stays text: no markup, and no character that XML forbids.
std::string escaped(std::string_view text) {
    std::string safe;
    for (std::size_t at = 0; at < text.size();) {
        const char32_t character = next_character(text, at);
        safe += character == '<' ? "&lt;" : character == '>' ? "&gt;" : character == '&' ? "&amp;" : to_utf8(character);
    }
    return safe;
}

std::string line(Point from, Point to, const Shape& shape) {
    return fmt::format(R"(<path d="M{:.2f} {:.2f}L{:.2f} {:.2f}"{} stroke-width="{:.2f}" stroke-linecap="round"/>)",
                       from.x, from.y, to.x, to.y, paint("stroke", shape.stroke), shape.stroke_width);
}

std::string rounded(Rect box, float radius, const std::string& style) {
    return fmt::format(R"(<rect{} rx="{:.2f}"{}/>)", box_attributes(box), std::min({radius, box.w / 2, box.h / 2}),
                       style);
}

std::string shape_element(const Shape& shape) {
    const Rect box = shape.box;
    if (shape.mark == Mark::Line) return line({box.x, box.y}, {box.right(), box.bottom()}, shape);
    if (shape.mark == Mark::Dots) return rounded(box, shape.radius, R"svg( fill="url(#dots)")svg");
    const float width = shape.stroke_width, side = std::min(box.w, box.h);
    std::string stroke =
        width > 0 ? paint("stroke", shape.stroke) + fmt::format(R"( stroke-width="{:.2f}")", width) : "";
    if (shape.mark == Mark::Dashes)
        stroke += fmt::format(R"( stroke-dasharray="{:.1f} {:.1f}")", width * 2.7, width * 1.8);
    const bool is_double = shape.mark == Mark::Rings;
    std::string svg =
        rounded(box.grown(-width / 2), shape.radius, paint("fill", is_double ? Colour{} : shape.fill) + stroke);
    if (is_double) svg += rounded(box.grown(-width * 2.5F), shape.radius / 2, paint("fill", shape.fill) + stroke);
    const Rect mark = box.centred(side * 0.55F, side * 0.55F);
    if (shape.mark == Mark::Slash || shape.mark == Mark::Cross)
        svg += line({mark.x, mark.bottom()}, {mark.right(), mark.y}, shape);
    if (shape.mark == Mark::Cross) svg += line({mark.x, mark.y}, {mark.right(), mark.bottom()}, shape);
    if (shape.mark == Mark::Corner) {
        svg += fmt::format(R"(<path d="M{0:.2f} {1:.2f}h-{2:.2f}l{2:.2f} {2:.2f}z"{3}/>)", box.right(), box.y,
                           side * 0.4F, paint("fill", with_alpha(shape.stroke, 0.85F)));
    }
    return svg;
}

/// Equal neighbours with no gap between them become one box.
std::string mosaic_element(const Mosaic& mosaic) {
    std::string svg = R"(<g shape-rendering="crispEdges">)";
    const std::size_t columns = mosaic.columns.size();
    for (std::size_t row = 0; row < mosaic.rows.size(); ++row) {
        const Mosaic::Tile* tiles = &mosaic.tiles[row * columns];
        for (std::size_t first = 0, last = 0; first < columns; first = ++last) {
            while (last + 1 < columns && tiles[last + 1] == tiles[first] &&
                   mosaic.columns[last + 1].from - mosaic.columns[last].to < 0.1F) {
                ++last;
            }
            if (tiles[first].fill.a == 0) continue;
            const std::string box = box_attributes({mosaic.columns[first].from, mosaic.rows[row].from,
                                                    mosaic.columns[last].to - mosaic.columns[first].from,
                                                    mosaic.rows[row].to - mosaic.rows[row].from});
            svg += "<rect" + box + paint("fill", tiles[first].fill) + "/>";
            if (tiles[first].mark == Mark::None) continue;
            svg += fmt::format(R"svg(<rect{} fill="url(#{})"/>)svg", box,
                               tiles[first].mark == Mark::Dots ? "dots" : "hatch");
        }
        svg += '\n';
    }
    return svg + "</g>";
}

} // namespace

std::string encode_svg(const StagePicture& picture, Fonts& fonts, float scale) {
    std::string svg = fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="{:.0f}" height="{:.0f}" viewBox="0 0 {} {}" xml:space="preserve">)",
        picture.width * scale, picture.height * scale, picture.width, picture.height);
    svg += R"(
<style>text{font-family:Inter,sans-serif;font-variant-ligatures:none;white-space:pre}
.strong{font-weight:600}.code{font-family:'JetBrains Mono',monospace}</style>
<pattern id="dots" width="6" height="6" patternUnits="userSpaceOnUse"><rect width="2" height="2" fill="#777"/></pattern>
<pattern id="hatch" width="4" height="4" patternUnits="userSpaceOnUse"><path d="M0 4L4 0" stroke="#777"/></pattern>
)";
    svg += "<rect" + box_attributes({0, 0, picture.width, picture.height}) + paint("fill", picture.background) + "/>\n";
    int number = 0;
    for (const Layer& layer : picture.list) {
        svg += fmt::format(R"svg(<clipPath id="c{0}"><rect{1}/></clipPath><g clip-path="url(#c{0})">)svg", ++number,
                           box_attributes(layer.clip));
        for (const Mosaic& mosaic : layer.mosaics) svg += mosaic_element(mosaic) + '\n';
        for (const Shape& shape : layer.shapes) svg += shape_element(shape) + '\n';
        for (const Label& label : layer.labels) {
            const Face face = label.font.face;
            // The length keeps the layout where the viewer has other fonts.
            svg += fmt::format(R"(<text x="{:.2f}" y="{:.2f}" font-size="{}" textLength="{:.2f}"{}{}>{}</text>)",
                               label.at.x, label.at.y, label.font.size, fonts.width(label.text, label.font),
                               face == Face::Text   ? ""
                               : face == Face::Code ? R"( class="code")"
                                                    : R"( class="strong")",
                               paint("fill", label.colour), escaped(label.text)) +
                   '\n';
        }
        svg += "</g>\n";
    }
    return svg + "</svg>\n";
}

} // namespace gridlens::view
