// gles3.0 cut-lines
// vert
in vec4 place;
flat out int number;
void main() { gl_Position = place; gl_ClipDistance[0] = place.x; number = gl_VertexID; }
// frag
flat in int number;
out int colour;
void main() { colour = number; }
