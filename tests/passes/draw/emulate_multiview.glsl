// gl4.1 GL_ARB_shader_viewport_layer_array
// vert
#extension GL_OVR_multiview2 : require
layout(num_views = 2) in;
uniform vec4 eyes[2];
void main() { gl_Position = eyes[gl_ViewID_OVR]; }
