// gl3.0 mesa
// frag
#version 120
uniform sampler2D depth;
void main() { gl_FragColor = texture2D(depth, vec2(0.5)); }
