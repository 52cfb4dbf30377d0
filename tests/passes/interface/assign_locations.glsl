// gl3.3
// frag
layout(location = 0) out vec4 colour;
out vec4 normal;
void main() { colour = normal = vec4(1.0); }
