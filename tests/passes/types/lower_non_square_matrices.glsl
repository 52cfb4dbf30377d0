// gles2.0
// frag
uniform mat2x4 basis;
out vec4 colour;
void main() { colour = basis * vec2(0.5); }
