// gles3.0 xor
// frag
out vec3 colour;
void main() { colour = vec3(0.5); }
