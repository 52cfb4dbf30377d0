// gles3.0
// frag
layout(binding = 2, r32f) readonly uniform image2D heights;
out vec4 colour;
void main() { colour = imageLoad(heights, imageSize(heights) - 1); }
