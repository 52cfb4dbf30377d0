// gl3.3
// frag
uniform vec4 palette[4];
uniform int at;
out vec4 colour;
void main() { colour = palette[at]; }
