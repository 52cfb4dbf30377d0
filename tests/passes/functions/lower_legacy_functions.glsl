// gl3.3
// frag
#version 120
uniform sampler2DShadow map;
void main() { gl_FragColor = shadow2D(map, vec3(0.5)); }
