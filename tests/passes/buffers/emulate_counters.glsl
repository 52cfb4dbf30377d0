// gles3.0
// frag
layout(binding = 1, offset = 4) uniform atomic_uint counts[2];
out uint colour;
void main() { colour = atomicCounter(counts[1]); }
