// gl3.3
// frag
uniform vec4 tint;
uniform double unused;
out vec4 colour;
void main() { colour = tint; }
