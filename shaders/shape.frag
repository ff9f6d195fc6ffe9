#version 330 core
// A thread, an element or a control: a rounded box with a fill, a stroke and the mark of its state.

in vec2 local;
flat in vec2 half_size;
flat in vec4 fill;
flat in vec4 stroke;
flat in vec3 style; // radius, stroke width, mark

out vec4 colour;

// As Mark in app/canvas/canvas.h.
const float mark_slash = 1.0, mark_cross = 2.0, mark_corner = 3.0, mark_dashes = 4.0, mark_dots = 5.0, mark_rings = 6.0;

float cover(float distance_outside) {
    return clamp(0.5 - distance_outside, 0.0, 1.0);
}

void main() {
    float radius = style.x, width = style.y, mark = style.z;
    float side = min(half_size.x, half_size.y);
    vec2 corner = abs(local) - half_size + radius;
    float edge = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;
    float ink = width > 0.0 ? cover(-edge - width) : 0.0;
    float paint = 1.0;

    // Distances from the two diagonals, and along them.
    vec2 diagonal = abs(vec2(local.x + local.y, local.x - local.y)) * 0.7071;
    vec2 strokes = max(diagonal - width / 2.0, diagonal.yx - side * 0.78);
    if (mark == mark_slash) ink = max(ink, cover(strokes.x));
    if (mark == mark_cross) ink = max(ink, cover(min(strokes.x, strokes.y) + 0.2));
    if (mark == mark_corner) ink = cover((half_size.x + half_size.y - side * 0.8 - (local.x - local.y)) * 0.7071) * 0.85;
    if (mark == mark_dashes) ink *= step(0.4, fract((corner.x > corner.y ? local.y : local.x) / (width * 4.5) + 0.7));
    if (mark == mark_dots) ink = float(int(gl_FragCoord.x) % 6 < 2 && int(gl_FragCoord.y) % 6 < 2);
    if (mark == mark_rings) paint = cover(edge + 2.0 * width);
    if (mark == mark_rings) ink = max(ink, cover(abs(edge + 2.5 * width) - width / 2.0));

    vec4 under = vec4(fill.rgb, 1.0) * fill.a * paint;
    colour = mix(under, vec4(stroke.rgb, 1.0), ink * stroke.a) * cover(edge);
}
