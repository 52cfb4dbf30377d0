#version 300 es
#extension GL_ARM_shader_framebuffer_fetch_depth_stencil : require
precision highp float;

out vec4 colour;

void main() {
    colour = vec4(gl_LastFragDepthARM, float(gl_LastFragStencilARM) / 200.0, 1.0, 1.0);
}
