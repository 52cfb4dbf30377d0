// gl3.3
// frag
uniform float a;
out vec4 colour;
void main() { colour = vec4(fma(a, a, 1.0)); }
