#version 300 es
// Four plumes of squares that face the eye and rise out of the floor, projected as the floor is.

uniform float aspect;
uniform float seconds;

out vec2 from_centre;
out vec4 tint;
flat out int mode;

const vec3 TINTS[4] = vec3[](vec3(0.9, 0.3, 0.2), vec3(0.2, 0.8, 0.4), vec3(1.0, 0.8, 0.1), vec3(0.9, 0.9, 0.9));

void main() {
    mode = gl_InstanceID % 4;
    float number = float(gl_InstanceID / 4);
    float age = fract(0.1 * number + 0.08 * seconds);
    vec2 centre = vec2(1.3 * float(mode) - 1.95 + 0.2 * age * sin(2.4 * number), 2.2 * age - 1.05);
    float away = 3.6 + 0.25 * cos(2.4 * number);

    from_centre = 2.0 * vec2(gl_VertexID % 2, gl_VertexID / 2) - 1.0;
    vec2 corner = centre + 0.55 * from_centre;
    gl_Position = vec4(2.0 * corner.x / aspect, 2.0 * corner.y + 0.2 * away, 1.1 * away - 2.1, away);
    tint = vec4(TINTS[mode], 0.75 * (1.0 - age * age));
}
