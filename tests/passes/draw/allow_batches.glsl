// gles3.0
// vert
in vec4 position;
void main() { gl_Position = position; }
// frag
#extension GL_EXT_shader_framebuffer_fetch : require
inout vec4 colour;
void main() { colour *= 0.5; }
