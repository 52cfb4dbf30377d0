// gl3.3
// frag
#extension GL_ARB_gpu_shader_int64 : require
layout(std140) uniform Times { uint64_t start; u64vec2 steps; };
out vec4 colour;
void main() { u64vec2 ends = start + steps; colour = vec4(ends.x < 5000000000ul); }
