// `frexp` and `ldexp`, for one component. Both are exact: they only multiply by powers of two.
// BIT_CASTS says that the driver has those; otherwise no true integers are needed.

// For an exponent from -126 to 127. `exp2` may be a little off.
float glfit_power_of_two(int exponent) {
#ifdef BIT_CASTS
    return intBitsToFloat((exponent + 127) << 23);
#else
    float power = 1.0;
    float factor = exponent < 0 ? 0.5 : 2.0;
    float digits = abs(float(exponent));
    for (int digit = 0; digit < 7; digit++) {
        if (fract(digits * 0.5) != 0.0) power *= factor;
        digits = floor(digits * 0.5);
        factor *= factor;
    }
    return power;
#endif
}

// No one float spans the whole range, from the least value to the greatest. Three factors do, and the
// branches keep a compiler from multiplying those together first.
float glfit_ldexp(float x, int exponent) {
    for (int factor = 0; factor < 3; factor++) {
        int part = clamp(exponent, -126, 127);
        if (part != 0) x *= glfit_power_of_two(part);
        exponent -= part;
    }
    return x;
}

// A subnormal counts as zero, as GLSL allows.
float glfit_frexp(float x, out int exponent) {
#ifdef BIT_CASTS
    uint bits = floatBitsToUint(x);
    int biased = int(bits >> 23) & 0xff;
    exponent = biased == 0 ? 0 : biased - 126;
    return uintBitsToFloat(biased == 0 ? bits & 0x80000000u : bits & 0x807fffffu | 0x3f000000u);
#else
    exponent = 0;
    if (x == 0.0) return x;
    // The logarithm is within one of the truth.
    int guess = int(floor(log2(abs(x)))) + 1;
    float fraction = ldexp(x, -guess);
    int error = int(abs(fraction) >= 1.0) - int(abs(fraction) < 0.5);
    exponent = guess + error;
    return fraction * (error > 0 ? 0.5 : error < 0 ? 2.0 : 1.0);
#endif
}
