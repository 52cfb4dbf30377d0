// gl3.3
// vert
out float weights[2];
void main() { weights = float[](1.0, 2.0); }
// geom
layout(points) in;
layout(points, max_vertices = 1) out;
in float weights[][2];
void main() { gl_Position = vec4(weights[0][1]); EmitVertex(); }
