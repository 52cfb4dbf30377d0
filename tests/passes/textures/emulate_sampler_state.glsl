// gles3.0 bias-and-border
// frag
uniform sampler2D biased, bordered, plain;
in vec2 uv;
out vec4 colour;
void main() { colour = textureLod(biased, uv, 1.0) + texture(bordered, uv) + texture(plain, uv); }
