// gles3.0
// frag
uniform sampler2D map;
out vec2 levels;
void main() { levels = textureQueryLod(map, gl_FragCoord.xy); }
