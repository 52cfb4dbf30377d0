// `enabled` is 1 for each plane that clips, and otherwise 0.
bool glfit_is_clipped(vec4 distances, vec4 enabled) {
    return dot(vec4(lessThan(distances, vec4(0.0))), enabled) > 0.0;
}

// `inside` is 0 at each vertex that is outside a plane, and 1 at the others. On the edge between two that are outside it is 0
// too, but changes. Beyond the horizon the change may be NaN, which counts for nothing.
bool glfit_is_culled(vec4 inside) {
    vec4 signs = vec4(greaterThan(abs(inside), vec4(0.0))) + vec4(greaterThan(fwidth(inside), vec4(0.0)));
    return any(equal(signs, vec4(0.0)));
}
