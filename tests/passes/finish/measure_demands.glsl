// gles3.0
// vert
in vec4 position;
uniform mat4 view;
void main() { gl_Position = view * position; }
