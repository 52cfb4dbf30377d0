// gles2.0
// frag
uniform int count;
out vec4 colour;
void main() { for (uint i = 0u; i < 4u; i++) colour.x += float(count % 3); }
