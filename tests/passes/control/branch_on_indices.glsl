// gl3.3
// frag
uniform sampler2D maps[3];
uniform int at;
out vec4 colour;
void main() { colour = texture(maps[at], vec2(0.5)); }
