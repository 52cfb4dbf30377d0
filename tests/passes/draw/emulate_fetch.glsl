// gles3.0 GL_ARM_shader_framebuffer_fetch
// frag
#extension GL_EXT_shader_framebuffer_fetch : require
inout vec4 colour;
void main() { colour *= 0.5; }
