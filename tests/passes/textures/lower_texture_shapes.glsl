// gles3.0
// frag
uniform sampler1D ramp;
out vec4 colour;
void main() { colour = texture(ramp, 0.25); }
