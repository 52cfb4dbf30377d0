// gl3.3
// frag
layout(std430, binding = 1) readonly buffer Data { vec4 colours[]; };
out vec4 colour;
void main() { colour = colours[2]; }
