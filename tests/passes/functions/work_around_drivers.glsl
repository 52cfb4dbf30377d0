// gl4.1 short-circuit float-negation
// frag
uniform float a;
out vec4 colour;
void main() { colour = vec4(a > 0.0 && -a > -1.0); }
