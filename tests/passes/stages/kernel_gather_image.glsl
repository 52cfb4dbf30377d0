// gles3.0 first-pass
// comp
layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba8) uniform image2D canvas;
uniform sampler2D palette;
void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    imageStore(canvas, p, texture(palette, imageLoad(canvas, p).xy));
}
