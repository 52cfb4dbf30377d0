// Rounds each component of a `T`, which has `PARTS` components or columns, to the nearest half.

float glfit_half(float value) {
    return unpackHalf2x16(packHalf2x16(vec2(value, 0.0))).x;
}

T glfit_round_to_half(T value) {
#if PARTS == 0
    value = glfit_half(value);
#else
    for (int i = 0; i < PARTS; i++) {
#if IS_MATRIX
        for (int j = 0; j < value[0].length(); j++) value[i][j] = glfit_half(value[i][j]);
#else
        value[i] = glfit_half(value[i]);
#endif
    }
#endif
    return value;
}
