// gles3.0
// frag
#version 100
void main() { gl_FragColor = vec4(1.0); }
