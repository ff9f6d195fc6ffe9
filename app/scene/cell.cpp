#include "app/scene/cell.h"

#include <cmath>

namespace gridlens::view {
namespace {

constexpr float dimming = 0.78F;

Shape shape_of(const Theme& theme, Rect box, const Cell& cell) {
    const float side = std::min(box.w, box.h);
    const float radius = std::min(side * 0.14F, 6.0F), line = std::clamp(side * 0.05F, 1.0F, 2.0F);
    switch (cell.look) {
    case Look::Filled:
        return {box, cell.colour, {}, radius};
    case Look::Guarded:
        return {box, cell.colour, theme.background, radius, 0, Mark::Corner};
    case Look::Stopped:
        return {box, {}, theme.muted, radius, line, Mark::Slash};
    case Look::Faulted:
        return {box, theme.fault_soft, theme.fault, radius, std::max(line * 1.4F, 2.0F), Mark::Cross};
    case Look::Idle:
    case Look::Helper:
        return {box, theme.idle, {}, radius};
    case Look::Read:
        return {box, theme.idle, cell.colour, radius, line};
    case Look::NotRecorded:
        return {box, {}, mix(theme.muted, theme.background, 0.3F), radius, 0, Mark::Dots};
    case Look::MaybeRead:
        return {box, mix(cell.colour, theme.background, dimming), cell.colour, radius, line};
    case Look::Waiting:
        return {box, {}, theme.border, radius, 1};
    case Look::NeverWritten:
        return {box, {}, theme.warning, radius, std::max(line, 1.5F), Mark::Dashes};
    case Look::Contested:
        return {box, cell.colour, theme.fault, radius, std::max(line, 1.5F), Mark::Rings};
    case Look::Unread:
        return {box, mix(cell.colour, theme.background, dimming), theme.warning, radius, std::max(line * 1.5F, 2.0F)};
    default:
        return {};
    }
}

} // namespace

Colour element_ramp(double place, std::optional<double> across) {
    constexpr Colour black{0, 0, 0, 255}, white{255, 255, 255, 255};
    const auto light = static_cast<float>(across ? *across * 0.8 - 0.22 : 0);
    return light == 0 ? ramp(place) : mix(ramp(place), light < 0 ? black : white, std::abs(light));
}

Colour value_grey(double place) {
    return mix({34, 34, 34, 255}, {236, 236, 236, 255}, static_cast<float>(place));
}

void draw_cell(Canvas& canvas, Rect box, const Cell& cell, std::string_view label, float label_size) {
    const Theme& theme = canvas.theme();
    Shape shape = shape_of(theme, box, cell);
    const bool is_coloured = cell.look == Look::Filled || cell.look == Look::Guarded || cell.look == Look::Contested;
    Colour ink = is_coloured ? ink_on(shape.fill) : theme.text;
    if (cell.look == Look::Waiting) ink = theme.muted;
    if (cell.dimmed) {
        shape.fill = mix(shape.fill, with_alpha(theme.background, shape.fill.a == 0 ? 0 : 1), dimming);
        shape.stroke = mix(shape.stroke, theme.background, dimming);
        ink = theme.muted;
    }
    canvas.add(shape);
    if (cell.look == Look::Helper) {
        const float dot = std::clamp(std::min(box.w, box.h) * 0.3F, 4.0F, 14.0F);
        canvas.fill(box.centred(dot, dot), mix(theme.muted, theme.background, cell.dimmed ? dimming : 0), dot / 2);
    }
    if (label.empty() || shape.mark == Mark::Slash || shape.mark == Mark::Cross) return;

    Font font{Face::Code, label_size > 0 ? label_size : std::clamp(box.h * 0.45F, 11.0F, 20.0F)};
    font.size = std::max(font.size, canvas.smallest_text());
    const float excess = canvas.width(label, font) / (box.w - 2);
    // Whole sizes, so that a zoom does not fill the glyph atlas.
    font.size = static_cast<float>(static_cast<int>(font.size / std::max(excess, 1.0F)));
    if (font.size >= canvas.smallest_text() && font.size < box.h)
        canvas.text(box.centre(), label, font, ink, Align::Centre);
}

Mosaic::Tile tile_of(const Theme& theme, const Cell& cell) {
    Mosaic::Tile tile;
    switch (cell.look) {
    case Look::Filled:
        tile = {cell.colour};
        break;
    case Look::Guarded:
        tile = {cell.colour, Mark::Slash};
        break;
    case Look::Stopped:
        tile = {theme.background, Mark::Slash};
        break;
    case Look::Faulted:
    case Look::Contested:
        tile = {theme.fault};
        break;
    case Look::Idle:
        tile = {theme.idle};
        break;
    case Look::Helper:
        tile = {mix(theme.idle, theme.muted, 0.45F)};
        break;
    case Look::Read:
        tile = {mix(cell.colour, theme.idle, 0.65F)};
        break;
    case Look::NotRecorded:
        tile = {theme.background, Mark::Dots};
        break;
    case Look::MaybeRead:
        tile = {mix(cell.colour, theme.background, 0.55F)};
        break;
    case Look::Waiting:
        tile = {theme.panel};
        break;
    case Look::NeverWritten:
        tile = {theme.warning, Mark::Dots};
        break;
    case Look::Unread:
        tile = {theme.warning};
        break;
    default:
        return tile;
    }
    if (cell.dimmed) tile.fill = mix(tile.fill, theme.background, dimming);
    return tile;
}

void draw_ring(Canvas& canvas, Rect box, Colour colour, bool pinned) {
    if (box.w < 8 || box.h < 8) box = box.centred(std::max(box.w, 8.0F), std::max(box.h, 8.0F));
    const float radius = std::min(std::min(box.w, box.h) * 0.14F, 6.0F), width = pinned ? 2.5F : 1.5F;
    canvas.outline(box.grown(1 + width), canvas.theme().background, radius + 3, width + 1.5F);
    canvas.outline(box.grown(1 + width), colour, radius + 3, width);
}

} // namespace gridlens::view
