// gles3.0
// frag
layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
out vec4 colour;
void main() { colour = gl_FragCoord; }
