#version 300 es
#extension GL_OVR_multiview2 : require
precision mediump float;

in float instance;
out vec4 colour;

void main() {
    colour = vec4(1.0, 0.5 * instance, gl_ViewID_OVR, 1.0);
}
