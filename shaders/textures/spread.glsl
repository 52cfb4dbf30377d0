// A comparison as a texel. `mode` has 1 in x if red takes it, in y if green and blue do, and in z if alpha does.
vec4 glfit_spread(float comparison, vec4 mode) {
    return vec4(comparison * mode.xyy, mode.z > 0.5 ? comparison : 1.0);
}
