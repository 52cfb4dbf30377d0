// gl4.5
// frag
#version 330
uniform vec4 sample, a__b;
out vec4 colour;
void main() { colour = sample + a__b; }
