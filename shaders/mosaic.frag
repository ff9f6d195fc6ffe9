#version 330 core
// The zoomed-out grid. `image` has a texel for each cell in view, so the cost depends on the window alone.

in vec2 texel;

uniform sampler2D image;   // rgb: the fill; a: 0 for no cell, else 1 + the mark
uniform isampler2D places; // For each pixel across (row 0) and down (row 1), its column or row, or -1 in a gap.

out vec4 colour;

const int mark_slash = 1, mark_dots = 5;

void main() {
    ivec2 pixel = ivec2(texel);
    ivec2 place = ivec2(texelFetch(places, ivec2(pixel.x, 0), 0).r, texelFetch(places, ivec2(pixel.y, 1), 0).r);
    vec4 cell = texelFetch(image, max(place, 0), 0);
    int mark = int(cell.a * 255.0 + 0.5) - 1;
    bool inked = (mark == mark_slash && ((pixel.x + pixel.y) & 3) == 0) ||
                 (mark == mark_dots && pixel.x % 6 < 2 && pixel.y % 6 < 2);
    vec3 ink = dot(cell.rgb, vec3(0.3, 0.6, 0.1)) > 0.35 ? vec3(0.2) : vec3(0.62);
    colour = vec4(inked ? ink : cell.rgb, 1.0) * float(min(min(place.x, place.y), mark) >= 0);
}
