// gles3.0
// frag
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 factor;
void main() { colour = vec4(1.0); factor = vec4(0.5); }
