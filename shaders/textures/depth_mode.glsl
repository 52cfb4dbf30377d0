// Clears the components of a texel whose bits are set in `empty.x`.
vec4 glfit_depth_mode(vec4 texel, vec4 empty) {
    return mix(texel, vec4(0.0), bvec4(int(empty.x) & ivec4(1, 2, 4, 8)));
}
