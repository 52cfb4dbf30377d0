// What a vertex shader needs to stand in for an evaluation shader. A point has a word for u and a word for v. The low 24
// bits of each are the coordinate, in units of 2^-`BITS`, and the top bytes together are the number of its patch.

vec3 glfit_tess_coord(uvec2 point) {
    ivec2 uv = ivec2(point & 0xffffffu);
    int w = IS_TRIANGLE * ((1 << BITS) - uv.x - uv.y);
    return vec3(uv, w) * (1.0 / float(1 << BITS));
}

int glfit_patch_of(uvec2 point) {
    return int(point.x >> 24 | point.y >> 24 << 8);
}
