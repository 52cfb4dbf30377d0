// gles3.0
// comp
layout(local_size_x = 8) in;
uniform float gain[2];
layout(binding = 2, rgba8) writeonly uniform image2D canvas;
layout(binding = 1) uniform Frame { vec4 tint; };
layout(binding = 3) buffer Values { float values[]; };
void main() { imageStore(canvas, ivec2(gl_GlobalInvocationID), tint * gain[1] * values[0]); }
