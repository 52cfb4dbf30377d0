// gl3.3
// frag
out vec4 colour;
void main() { float sum; colour.x = sum; }
