// gl3.1
// frag
layout(std140) uniform Light { vec4 tint; } lights[2];
out vec4 colour;
void main() { colour = lights[0].tint + lights[1].tint; }
