// gl3.3
// frag
layout(location = 2) uniform dvec3 places[2];
uniform double scale = 0.1lf;
uniform int which;
out vec4 colour;
void main() { colour = vec4(places[which] * scale, 1); }
