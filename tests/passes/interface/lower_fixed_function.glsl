// gl3.3
// vert
#version 120
void main() { gl_FrontColor = gl_Color; gl_Position = gl_Vertex; }
// frag
#version 120
void main() { gl_FragColor = gl_Color; }
