#version 300 es
#extension GL_EXT_blend_func_extended : require
precision mediump float;

in vec3 primary;
layout(location = 0, index = 0) out vec4 ink;
layout(location = 0, index = 1) out vec4 cover;

void main() {
    ink = 0.25 * vec4(primary, 1.0);
    cover = vec4(0.5, 0.25, 0.75, 0.5);
}
