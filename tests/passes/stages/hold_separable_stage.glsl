// gles3.0 unpaired
// frag
layout(location = 1) in vec2 place;
layout(location = 3) uniform vec4 tint;
layout(binding = 2) uniform sampler2D map;
out vec4 colour;
void main() { colour = tint * texture(map, place); }
