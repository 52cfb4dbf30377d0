// gles3.0
// frag
in Surface { vec3 normal; float gloss; } surface;
out vec4 colour;
void main() { colour = vec4(surface.normal, surface.gloss); }
