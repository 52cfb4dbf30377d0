// gles3.0
// frag
layout(binding = 3) uniform sampler2D map;
uniform vec2 place = vec2(0.5);
out vec4 colour;
void main() { colour = texture(map, place); }
