// gles3.0
// vert
in vec4 position;
void main() { gl_Position = position; gl_ClipDistance[0] = position.x; }
// frag
out vec4 colour;
void main() { colour = vec4(1.0); }
