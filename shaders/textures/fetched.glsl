// The functions of buffer and multisample textures, on the 2D textures that stand in for them.

#ifndef ARRAYED
TEXEL glfit_buffer_fetch(SAMPLER s, int at) {
    return texelFetch(s, ivec2(at & (1 << ROW_BITS) - 1, at >> ROW_BITS), 0);
}

// The last row may be short, and `facts.x` is how many texels it lacks.
int glfit_buffer_size(SAMPLER s, vec4 facts) {
    ivec2 size = textureSize(s, 0);
    return facts.y > 0.0 ? size.x * size.y - int(facts.x) : 0;
}
#endif

TEXEL glfit_multisample_fetch(SAMPLER s, PLACE at, int only_sample) {
    return texelFetch(s, at, 0);
}

PLACE glfit_multisample_size(SAMPLER s) {
    return textureSize(s, 0);
}
