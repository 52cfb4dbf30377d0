// The test puts a #version line and its #defines before this.

#if VIEWS > 1
#extension GL_OVR_multiview2 : require
layout(num_views = VIEWS) in;
#define VIEW int(gl_ViewID_OVR)
#else
uniform highp int view;
#define VIEW view
#endif

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 first;
layout(location = 2) in vec4 second;
layout(location = 3) in vec2 each_instance;
layout(location = 4) in float every_few_instances;

out vec4 ink;
out vec4 cover;
#ifndef LEGACY
flat out vec4 numbers;
#endif

void main() {
    gl_Position = vec4(position.xy + each_instance + 0.125 * float(VIEW), position.z, 1.0);
    gl_PointSize = 7.0;
    ink = first;
    cover = vec4(1.25 * second.rgb, second.a * every_few_instances);
#ifndef LEGACY
    ivec4 mixed = ivec4(gl_VertexID * 5, gl_InstanceID * 7, VIEW * 3, 1);
#ifdef DRAW_PARAMETERS
    mixed += ivec4(0, gl_BaseInstance * 3, gl_DrawID * 5, gl_BaseVertex + 64);
#endif
    numbers = vec4(mixed % 16) / 15.0;
#endif
}
