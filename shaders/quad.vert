#version 330 core
// One instance is a box of whole pixels that shows a part of a texture, texel for pixel.

layout(location = 0) in vec4 box;
layout(location = 1) in vec2 texel_origin;
layout(location = 2) in vec4 tint_in;

uniform vec2 target_size;

out vec2 texel;
flat out vec4 tint;

void main() {
    vec2 offset = vec2(gl_VertexID & 1, gl_VertexID >> 1) * box.zw;
    texel = texel_origin + offset;
    tint = tint_in;
    gl_Position = vec4(((box.xy + offset) / target_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
