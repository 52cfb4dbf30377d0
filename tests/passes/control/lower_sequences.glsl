// webgl2
// frag
out vec4 colour;
void paint() { colour = vec4(1.0); }
void main() { paint(), paint(); }
