// gles3.2 webgpu flat-lines
// vert
in vec4 position;
out Surface { vec3 normal; flat vec2 place; } surface;
void main() { surface.place = position.xy; gl_Position = position; }
