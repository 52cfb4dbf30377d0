// gles3.0
// frag
layout(location = 0) out float red;
layout(location = 0, component = 1) out vec3 rest;
void main() { red = 1; rest = vec3(0); }
