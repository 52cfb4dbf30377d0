#version 300 es
#extension GL_OVR_multiview2 : require
// A column of 2 by 8 pixels for each instance, placed by its attribute, and 4 pixels further up in view 1.
layout(num_views = 2) in;
layout(location = 1) in float column;
out float instance;

void main() {
    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2);
    vec2 pixel = corner * vec2(2.0, 8.0) + vec2(2.0 * column, 4u * gl_ViewID_OVR);
    gl_Position = vec4(pixel / 8.0 - 1.0, -0.5 * float(gl_ViewID_OVR), 1.0);
    instance = float(gl_InstanceID);
}
