#version 330 core
// One rectangle for each glyph, in pixels from the window's top left.

uniform vec2 window;

layout(location = 0) in vec4 rectangle;
layout(location = 1) in vec4 ink_and_atlas_row;
layout(location = 2) in vec2 corner;
out vec3 ink;
out vec2 in_atlas;

void main() {
    vec2 within = corner * rectangle.zw;
    gl_Position = vec4((rectangle.xy + within) / window * vec2(2.0, -2.0) + vec2(-1.0, 1.0), 0.0, 1.0);
    ink = ink_and_atlas_row.rgb;
    in_atlas = within + vec2(0.0, ink_and_atlas_row.a);
}
