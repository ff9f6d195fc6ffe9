#version 330 core
// A character from the glyph atlas.

in vec2 texel;
flat in vec4 tint;

uniform sampler2D image;

out vec4 colour;

void main() {
    colour = vec4(tint.rgb, 1.0) * tint.a * texelFetch(image, ivec2(texel), 0).r;
}
