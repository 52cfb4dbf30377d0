// gles3.0
// vert
in vec4 position;
noperspective out vec2 place;
void main() { place = position.xy; gl_Position = position; }
// frag
noperspective in vec2 place;
out vec2 colour;
void main() { colour = place; }
