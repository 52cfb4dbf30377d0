// gles3.0 first-pass
// comp
layout(local_size_x = 8) in;
struct Item { float mass; uint kept; };
layout(std430) buffer Items { Item items[]; };
uniform uint count;
void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= count) return;
    for (int round = 0; round < 9; round++) items[i].mass *= items[count].mass;
}
