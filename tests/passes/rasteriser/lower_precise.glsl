// gl3.3
// vert
in vec4 position;
precise gl_Position;
void main() { gl_Position = position * position + position; }
