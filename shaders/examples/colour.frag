#version 300 es
// Draws the shade that the vertex shader worked out.

in mediump vec3 shade;
out mediump vec4 colour;

void main() {
    colour = vec4(shade, 1.0);
}
