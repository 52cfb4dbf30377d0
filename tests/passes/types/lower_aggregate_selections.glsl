// gles3.0
// frag
struct Paint { vec4 tint; };
uniform Paint front, back;
out vec4 colour;
void main() { colour = (gl_FrontFacing ? front : back).tint; }
