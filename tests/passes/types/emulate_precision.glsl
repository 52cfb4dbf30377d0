// gl3.3 half
// frag
#version 300 es
uniform mediump float a;
out highp float result;
void main() { result = a * a; }
