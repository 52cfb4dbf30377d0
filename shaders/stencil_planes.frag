#version 300 es
// Puts out one stencil bit's worth, in 255ths.

uniform highp float worth;
layout(location = 0) out highp vec4 colour;

void main() {
    colour = vec4(worth);
}
