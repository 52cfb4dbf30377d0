// The test puts a #version line and its #defines before this.

#if VIEWS > 1
#extension GL_OVR_multiview2 : require
#define VIEW int(gl_ViewID_OVR)
#else
#define VIEW view
#endif
#if defined(DUAL_SOURCE) && defined(GL_ES)
#extension GL_EXT_blend_func_extended : require
#endif
#ifdef COLOUR_FETCH
#extension GL_EXT_shader_framebuffer_fetch : require
#endif
#ifdef DEPTH_STENCIL_FETCH
#extension GL_ARM_shader_framebuffer_fetch_depth_stencil : require
#endif
precision highp float;
precision highp int;

uniform int view;

in vec4 ink;
in vec4 cover;
#ifdef LEGACY
const vec4 numbers = vec4(0.5);
#else
flat in vec4 numbers;
#endif

#ifdef COLOUR_FETCH
layout(location = 0) inout vec4 colour;
#else
layout(location = 0) out vec4 colour;
#endif
#ifdef DUAL_SOURCE
layout(location = 0, index = 1) out vec4 second;
#endif

void main() {
    if (mod(floor(gl_FragCoord.x) + floor(gl_FragCoord.y), 7.0) < 0.5 && gl_FrontFacing) {
        discard;
    }
    vec4 result = mix(ink, numbers, 0.4);
    result.b += 0.1 * float(VIEW);
#ifdef PRIMITIVE_ID
    result.g += 0.1 * float(gl_PrimitiveID % 4);
#endif
#ifdef COLOUR_FETCH
    result = mix(result, 1.0 - colour.gbar, 0.5);
#endif
#ifdef DEPTH_STENCIL_FETCH
    // The built-in is `lowp`, so a driver may divide it with 16-bit floats, and llvmpipe does.
    int stencil = gl_LastFragStencilARM;
    result.rg = mix(result.rg, vec2(gl_LastFragDepthARM, float(stencil * 37 % 256) / 255.0), 0.5);
#endif
    colour = result;
#ifdef DUAL_SOURCE
    second = cover;
#endif
    if (gl_FragCoord.y < 12.0) {
        return;
    }
    colour.a = 1.0 - colour.a;
}
