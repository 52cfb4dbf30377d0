// gl3.3
// frag
uniform sampler2D map;
out vec4 colour;
void main() { colour = vec4(textureQueryLevels(map)); }
