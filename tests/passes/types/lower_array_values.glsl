// gles2.0
// frag
uniform float weights[2];
out vec4 colour;
void main() { float copy[2] = weights; colour = vec4(copy[1]); }
