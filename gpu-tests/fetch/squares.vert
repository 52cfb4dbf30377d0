#version 300 es
// Each instance is a square of 32 pixels, 8 pixels up, right and nearer than the one before, in a window of 64.
out vec3 primary;

void main() {
    vec2 corner = vec2(gl_VertexID % 2, gl_VertexID / 2);
    float number = float(gl_InstanceID);
    gl_Position = vec4(corner + 0.25 * number - 0.75, 0.5 - 0.5 * number, 1.0);
    primary = vec3(equal(ivec3(gl_InstanceID), ivec3(0, 1, 2)));
}
