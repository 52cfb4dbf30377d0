// gl3.3
// frag
uniform vec4 grid[2][3];
out vec4 colour;
void main() { colour = grid[1][2]; }
