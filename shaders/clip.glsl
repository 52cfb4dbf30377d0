// `enabled` is 1 for each plane that clips, and otherwise 0.
bool glfit_is_clipped(vec4 distances, vec4 enabled) {
    return dot(vec4(lessThan(distances, vec4(0.0))), enabled) > 0.0;
}
