// gles3.0 bgra-points
// vert
layout(location = 0) in vec4 position;
layout(location = 1) in vec3 tint;
out vec3 shade;
void main() { shade = tint; gl_Position = position; }
// frag
in vec3 shade;
out vec4 colour;
void main() { colour = vec4(shade, gl_PointCoord.y); }
