#version 300 es
// A chequered floor, 24 tiles wide, one unit below the eye. The near plane is at 1 and the far at 21.

uniform float aspect;

out vec3 shade;

void main() {
    ivec2 tile = ivec2(gl_InstanceID % 24, gl_InstanceID / 24);
    vec2 corner = 0.7 * vec2(tile + ivec2(gl_VertexID % 2, gl_VertexID / 2)) + vec2(-8.4, 1.2);
    gl_Position = vec4(2.0 * corner.x / aspect, 0.2 * corner.y - 2.0, 1.1 * corner.y - 2.1, corner.y);
    shade = (tile.x + tile.y) % 2 == 0 ? vec3(0.78, 0.74, 0.66) : vec3(0.34, 0.31, 0.29);
}
