// gl2.1
// frag
uniform int mode;
out vec4 colour;
void main() { colour = vec4(0.0); switch (mode) { case 0: colour.x = 1.0; case 1: colour.y = 1.0; break; default: colour.z = 1.0; } }
