// gl3.3
// frag
#extension GL_AMD_gpu_shader_half_float : require
uniform float16_t level;
out vec4 colour;
void main() { colour = vec4(level * 2.0hf); }
