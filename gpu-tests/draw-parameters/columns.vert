#version 460
in float column;
out vec4 seen;

// One point for each vertex, in a window four pixels wide. It needs no true integers.
void main() {
    gl_Position = vec4((column + 0.5) / 2.0 - 1.0, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
    seen = vec4(gl_DrawID, gl_BaseVertex, gl_BaseInstance, 10) / 10.0;
}
