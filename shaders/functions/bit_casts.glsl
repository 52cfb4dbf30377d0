// The bit casts, for one component, by arithmetic. A NaN's payload is lost, and a subnormal becomes
// zero: GLSL promises to keep neither.

uint glfit_floatBitsToUint(float x) {
    if (isnan(x)) return 0x7fc00000u;
    // Only a division tells the zeros apart.
    uint minus = (x == 0.0 ? 1.0 / x : x) < 0.0 ? 0x80000000u : 0u;
    if (isinf(x)) return minus | 0x7f800000u;
    if (abs(x) < 1.17549435e-38) return minus;
    int exponent;
    float fraction = frexp(abs(x), exponent);
    return minus | uint(exponent + 126) << 23 | uint(fraction * 16777216.0) & 0x7fffffu;
}

float glfit_uintBitsToFloat(uint bits) {
    int biased = int(bits >> 23) & 0xff;
    uint digits = bits & 0x7fffffu;
    // The greatest exponent overflows to an infinity, and the quotient of two of those is a NaN.
    float magnitude = ldexp(float(biased == 0 ? digits : digits | 0x800000u), max(biased, 1) - 150);
    if (biased == 0xff && digits != 0u) return magnitude / (magnitude + 1.0);
    return bits >= 0x80000000u ? -magnitude : magnitude;
}

int glfit_floatBitsToInt(float x) {
    return int(floatBitsToUint(x));
}

float glfit_intBitsToFloat(int bits) {
    return uintBitsToFloat(uint(bits));
}
