#version 300 es
#extension GL_EXT_shader_framebuffer_fetch : require
#extension GL_ARM_shader_framebuffer_fetch_depth_stencil : require
precision highp float;

in vec2 from_centre;
in vec4 tint;
flat in int mode;
inout vec4 colour;

// The distance from the eye that has this depth.
float distance_at(float depth) {
    return 2.1 / (2.1 - 2.0 * depth);
}

vec3 blend(vec3 below, vec3 above) {
    vec3 multiply = below * above;
    vec3 screen = below + above - multiply;
    switch (mode) {
        case 0: return multiply;
        case 1: return screen;
        case 2: return mix(2.0 * multiply, 2.0 * screen - 1.0, step(0.5, below));
        default: return abs(below - above);
    }
}

void main() {
    float gap = distance_at(gl_LastFragDepthARM) - distance_at(gl_FragCoord.z);
    float opacity = tint.a * smoothstep(0.0, 0.8, gap) * (1.0 - smoothstep(0.1, 1.0, length(from_centre)));
    colour.rgb = mix(colour.rgb, blend(colour.rgb, tint.rgb), opacity);
}
