// gles2.0 GL_OES_standard_derivatives
// frag
uniform sampler2D map;
in vec2 place;
out vec4 colour;
void main() { colour = fwidth(texture(map, place)); }
