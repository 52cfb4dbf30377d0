// `textureQueryLod` (GLSL 4.60, section 8.9.1). `bounds` has the sampler's bias, and the least and the greatest level that it
// reaches. `nearest.x` is 1 if it samples only the nearest level.

#ifdef CUBE
// How far a `change` of the direction `p` moves the point on its face, which is 1 across.
float glfit_distance(vec3 p, vec3 change, vec3 size) {
    vec3 extent = abs(p);
    vec3 axis = extent.z >= max(extent.x, extent.y) ? vec3(0, 0, 1) : extent.y >= extent.x ? vec3(0, 1, 0) : vec3(1, 0, 0);
    float major = dot(p, axis);
    return 0.5 * size.x * length(change - p * (dot(change, axis) / major)) / abs(major);
}
#else
float glfit_distance(PLACE p, PLACE change, vec3 size) {
    return length(change * size.AXES);
}
#endif

vec2 glfit_query_lod(SAMPLER s, PLACE p, vec4 bounds, vec4 nearest) {
    vec3 size = vec3(1.0);
    size.AXES = SIZE(s);
    float lod = log2(max(max(glfit_distance(p, dFdx(p), size), glfit_distance(p, dFdy(p), size)), 1e-30)) + bounds.x;
    // The size, which OpenGL ES 3.0 doesn't tell the runtime, bounds the levels too.
    float last = floor(log2(max(size.x, max(size.y, size.z)) + 0.5));
    float level = min(min(max(lod, bounds.y), bounds.z), last);
    return vec2(nearest.x > 0.5 ? ceil(level + 0.5) - 1.0 : level, lod);
}
