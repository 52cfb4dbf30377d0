// gl3.3
// frag
layout(std140) uniform Material { float gloss; layout(offset = 48) vec4 tint; };
out vec4 colour;
void main() { colour = tint * gloss; }
