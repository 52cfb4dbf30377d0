// gles3.0
// vert
layout(location = 0) in vec2 flat_place;
layout(location = 0) in vec3 place;
uniform bool is_flat;
void main() { gl_Position = vec4(is_flat ? vec3(flat_place, 0) : place, 1); }
