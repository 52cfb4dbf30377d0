// WebGPU's coordinates in terms of GL's. `flip` is 1 for a texture and 0 for a window.

vec4 glfit_clip_position(vec4 position, float flip) {
    return vec4(position.x, position.y * (1.0 - 2.0 * flip), 2.0 * position.z - position.w, position.w);
}

vec4 glfit_frag_coord(vec4 coord, float flip, float height) {
    return vec4(coord.x, flip > 0.5 ? coord.y : height - coord.y, coord.zw);
}

vec2 glfit_point_coord(vec2 coord, float flip) {
    return vec2(coord.x, flip > 0.5 ? 1.0 - coord.y : coord.y);
}

// The direction of WebGPU's y along GL's.
float glfit_down(float flip) {
    return 2.0 * flip - 1.0;
}
