// gl3.3 webgpu float-depth
// vert
in vec4 position;
void main() { gl_Position = position; }
// frag
out float colour;
void main() { colour = gl_FragCoord.z; }
