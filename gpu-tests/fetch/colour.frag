#version 300 es
#extension GL_EXT_shader_framebuffer_fetch : require
precision mediump float;

in vec3 primary;
inout vec4 colour;

void main() {
    colour.rgb = 0.5 * (colour.gbr + primary);
}
