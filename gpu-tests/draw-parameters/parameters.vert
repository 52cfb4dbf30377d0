#version 460
out vec4 seen;

// One point for each draw of a multi-draw, in a window two pixels wide.
void main() {
    gl_Position = vec4(float(gl_DrawID) - 0.5, 0.0, 0.0, 1.0);
    gl_PointSize = 1.0;
    seen = vec4(gl_VertexID, gl_BaseVertex, gl_InstanceID, gl_BaseInstance) / 10.0;
}
