// gl4.1 separable
// vert
in vec4 position;
void main() { gl_Position = position; }
