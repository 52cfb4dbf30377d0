// gles3.0 depth-modes
// frag
#version 120
uniform sampler2DShadow map;
void main() { gl_FragColor = shadow2D(map, gl_FragCoord.xyz); }
