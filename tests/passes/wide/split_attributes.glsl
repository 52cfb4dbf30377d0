// gl3.3
// vert
layout(location = 1) in dvec3 place;
void main() { gl_Position = vec4(place, 1); }
