// gl4.5
// vert
in vec4 position;
uniform float scale[2];
layout(std140) uniform Camera { mat4 view; };
void main() { gl_Position = view * position * scale[1]; }
