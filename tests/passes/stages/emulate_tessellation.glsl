// gles3.0
// vert
in vec4 position;
void main() { gl_Position = position; }
// tesc
layout(vertices = 2) out;
uniform float level;
patch out float weight;
void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    gl_TessLevelOuter[gl_InvocationID] = weight = level;
}
// tese
layout(isolines) in;
patch in float weight;
void main() { gl_Position = mix(gl_in[0].gl_Position, gl_in[1].gl_Position, weight * gl_TessCoord.x); }
// frag
out vec4 colour;
void main() { colour = vec4(gl_PrimitiveID); }
