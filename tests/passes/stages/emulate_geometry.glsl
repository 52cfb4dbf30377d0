// gles3.0
// vert
in vec4 position;
out vec2 given;
void main() { gl_Position = position; given = position.xy; }
// geom
layout(lines) in;
layout(line_strip, max_vertices = 2) out;
in vec2 given[];
out float shade;
void main() {
    for (int i = 0; i < 2; i++) { gl_Position = gl_in[1 - i].gl_Position; shade = given[i].x; EmitVertex(); }
}
// frag
in float shade;
out vec4 colour;
void main() { colour = vec4(shade); }
