// The window depth of a fragment at WebGPU's clip z and w. `offset` holds the polygon offset's factor, units and
// clamp, and the depth buffer's least step or 0 (OpenGL 4.6, section 14.6.5).
float glfit_window_depth(vec2 clip, vec4 offset) {
    float depth = gl_DepthRange.near + gl_DepthRange.diff * (clip.x / clip.y);
    float slope = max(abs(dFdx(depth)), abs(dFdy(depth)));
    if (offset.xy == vec2(0.0)) {
        return depth;
    }
    float least = offset.w > 0.0 ? offset.w : exp2(floor(log2(max(depth, 1e-30))) - 23.0);
    float shift = offset.x * slope + offset.y * least;
    return depth + (offset.z > 0.0 ? min(shift, offset.z) : offset.z < 0.0 ? max(shift, offset.z) : shift);
}

float glfit_clamp_depth(float depth) {
    return clamp(depth, min(gl_DepthRange.near, gl_DepthRange.far), max(gl_DepthRange.near, gl_DepthRange.far));
}
