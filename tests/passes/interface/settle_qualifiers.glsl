// gl3.3
// vert
#pragma STDGL invariant(all)
layout(location = 2) out int material;
void main() { material = 1; }
