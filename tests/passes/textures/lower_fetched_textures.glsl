// gles3.0 stand-in-textures
// frag
uniform samplerBuffer list;
uniform sampler2DMS picture;
out vec4 colour;
void main() { colour = texelFetch(list, textureSize(list) - 1) + texelFetch(picture, textureSize(picture) / 2, 0); }
