#version 330 core
// One instance is a rounded box, or a line drawn as a box that is turned to lie along it. All sizes are in pixels.

layout(location = 0) in vec4 box;
layout(location = 1) in vec4 fill_in;
layout(location = 2) in vec4 stroke_in;
layout(location = 3) in vec3 style_in; // radius, stroke width, mark

uniform vec2 target_size;

out vec2 local;
flat out vec2 half_size;
flat out vec4 fill;
flat out vec4 stroke;
flat out vec3 style;

const float mark_line = 7.0;

void main() {
    vec2 along = vec2(1.0, 0.0);
    half_size = box.zw / 2.0;
    fill = fill_in;
    stroke = stroke_in;
    style = style_in;
    float margin = 0.0;
    if (style_in.z == mark_line) {
        float span = max(length(box.zw), 0.001);
        along = box.zw / span;
        half_size = vec2(span + style_in.y, style_in.y) / 2.0;
        fill = stroke_in;
        style = vec3(style_in.y / 2.0, 0.0, 0.0);
        margin = 1.0;
    }
    local = (vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0) * (half_size + margin);
    vec2 pixel = box.xy + box.zw / 2.0 + along * local.x + vec2(-along.y, along.x) * local.y;
    gl_Position = vec4((pixel / target_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
}
