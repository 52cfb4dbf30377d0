// gles2.0
// frag
uniform vec4 start;
out vec4 colour;
void main() { colour = start; while (colour.x < 1.0) colour *= 2.0; }
