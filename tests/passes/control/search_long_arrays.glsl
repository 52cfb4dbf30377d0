// gles2.0
// frag
uniform int at;
out vec4 colour;
void main() { float table[100]; table[7] = 1.0; colour = vec4(table[at]); }
