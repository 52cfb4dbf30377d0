// gl3.3
// vert
#version 460
void main() { gl_Position = vec4(gl_BaseVertex, gl_BaseInstance, gl_DrawID, 1.0); }
