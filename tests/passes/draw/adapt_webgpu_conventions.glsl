// gl4.5 webgpu
// vert
in vec4 position;
void main() { gl_Position = position; }
// frag
out vec4 colour;
void main() { colour = gl_FragCoord; }
