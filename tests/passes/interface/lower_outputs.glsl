// gl2.1
// frag
out vec2 velocity;
void main() { velocity = vec2(1.0); }
