// gl2.1
// frag
uniform sampler2D map;
out vec4 colour;
void main() { colour = textureOffset(map, vec2(0.5), ivec2(1, 0)); }
