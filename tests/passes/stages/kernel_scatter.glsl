// gles3.0 first-pass
// comp
layout(local_size_x = 8) in;
layout(std430) buffer Data { uint places[8]; uint words[]; };
void main() {
    uint place = places[gl_LocalInvocationIndex];
    words[place] = 1u;
    words[place + 8u] = words[place];
}
