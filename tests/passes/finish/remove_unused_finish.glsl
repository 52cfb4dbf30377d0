// gles3.1
// frag
uniform int bits;
out vec4 colour;
void main() { colour = vec4(findMSB(bits)); }
