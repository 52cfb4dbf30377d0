// gl3.1 swizzles
// frag
uniform usampler2D s;
out uvec4 colour;
void main() { colour = texelFetch(s, textureSize(s, 0) - 1, 0); }
