// webgl2
// frag
#define TEN a + a + a + a + a + a + a + a + a + a
uniform vec4 a;
out vec4 colour;
void main() { colour = TEN + TEN + TEN + TEN + TEN + a; }
