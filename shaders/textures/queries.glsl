// The queries of a texture, answered from `facts`, a uniform that the runtime keeps current.
//
// The runtime learns a sampler's unit from the program, so the sampler must stay active. Each routine
// therefore uses it, if need be under a condition that never holds: `facts.w` is always 0.

#if defined(TEXTURE_SAMPLES)
int glfit_query(SAMPLER s, vec4 facts) {
    return facts.w < 0.0 ? textureSize(s).x : int(facts.x);
}

#elif defined(TEXTURE_LEVELS)
// The size, which OpenGL ES 3.0 doesn't tell the runtime, bounds the levels too.
int glfit_query(SAMPLER s, vec4 facts) {
    vec3 size = vec3(1.0);
    size.AXES = SIZE(s);
    return int(min(facts.x, floor(log2(max(size.x, max(size.y, size.z)) + 0.5)) + 1.0));
}

#else
RESULT glfit_query(SAMPLER s, vec4 facts) {
    return facts.w < 0.0 ? RESULT(texture(s, COORDINATES(0.0))) : RESULT(facts);
}

// The half keeps an `exp2` that is a little off from changing the result.
RESULT glfit_query(SAMPLER s, int level, vec4 facts) {
    facts.AXES = max(floor((facts.AXES + 0.5) * exp2(-float(level))), 1.0);
    return glfit_query(s, facts);
}
#endif
