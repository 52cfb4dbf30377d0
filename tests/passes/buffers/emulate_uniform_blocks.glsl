// gles2.0
// frag
layout(std140) uniform Material { vec4 tint; };
out vec4 colour;
void main() { colour = tint; }
