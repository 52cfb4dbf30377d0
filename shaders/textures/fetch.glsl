// `texelFetch`, as a sample at the texel's centre. COORDINATES is PLACE in floats.

RESULT glfit_fetch(SAMPLER s, PLACE texel) {
    COORDINATES p = COORDINATES(texel);
    p.AXES = (p.AXES + 0.5) / SCALE(s);
    return BASE_LEVEL(s, p);
}

#if defined(HAS_LOD) && !defined(RECT)
RESULT glfit_fetch(SAMPLER s, PLACE texel, int level) {
    COORDINATES p = COORDINATES(texel);
    p.AXES = (p.AXES + 0.5) / COORDINATES(textureSize(s, level)).AXES;
    return textureLod(s, p, float(level));
}
#endif
