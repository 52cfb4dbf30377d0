// gles3.0 outlines
// vert
in vec4 position;
flat out float shade;
void main() { shade = position.x; gl_Position = position; }
// frag
flat in float shade;
out vec4 colour;
void main() { colour = vec4(shade, gl_FrontFacing, 0, 1); }
