#version 300 es
#extension GL_OVR_multiview2 : require
// A field of turning cubes, seen by the left eye in view 0 and by the right eye in view 1.

layout(num_views = 2) in;

uniform float aspect;
uniform float seconds;

layout(location = 0) in vec3 place;
out vec3 shade;

const vec2 SQUARE[6] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(1, 1), vec2(-1, -1), vec2(1, 1), vec2(-1, 1));

void main() {
    int face = gl_VertexID / 6;
    float side = face < 3 ? 1.0 : -1.0;
    vec3 normal = side * vec3(equal(ivec3(face % 3), ivec3(0, 1, 2)));
    vec3 corner = normal + SQUARE[gl_VertexID % 6].x * normal.yzx + SQUARE[gl_VertexID % 6].y * normal.zxy;

    float angle = 0.5 * seconds + 0.4 * float(gl_InstanceID);
    mat3 turn = mat3(cos(angle), 0, -sin(angle), 0, 1, 0, sin(angle), 0, cos(angle));
    vec3 eye = vec3(gl_ViewID_OVR == 0u ? -0.15 : 0.15, 0.9, 0.0);
    vec3 seen = turn * (0.42 * corner) + place - eye;
    gl_Position = vec4(1.2 * seen.x / aspect, 1.2 * seen.y - 0.35 * seen.z, -1.02 * seen.z - 1.0, -seen.z);

    vec3 paint = 0.6 + 0.4 * cos(0.7 * float(gl_InstanceID) + vec3(0.0, 2.1, 4.2));
    shade = paint * (0.62 + 0.38 * dot(turn * normal, normalize(vec3(0.5, 0.8, 0.3))));
}
