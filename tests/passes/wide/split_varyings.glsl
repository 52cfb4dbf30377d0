// gl3.3
// vert
flat out dvec2 pair;
void main() { pair.yx = dvec2(gl_VertexID, 1); gl_Position = vec4(0); }
// frag
flat in dvec2 pair;
out vec4 colour;
void main() { colour = vec4(pair.y); }
