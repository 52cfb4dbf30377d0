// gl3.3 first-pass
// comp
layout(local_size_x = 8) in;
layout(std430) buffer Data { int bins[4]; };
void main() { atomicAdd(bins[gl_GlobalInvocationID.x % 4u], -2); }
