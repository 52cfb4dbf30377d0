// gl4.3
// comp
layout(local_size_x = 64) in;
layout(std430) buffer Data { float values[]; };
void main() { values[gl_GlobalInvocationID.x] = 1.0; }
