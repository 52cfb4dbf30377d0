// Rounds a T, which is made of VECTORs, as a GPU with small floats does.

// To the nearest 16-bit float, with its subnormals and its infinities. The logarithm can be wrong
// only so near a power of two that either exponent gives that power.
VECTOR glfit_half(VECTOR x) {
    VECTOR exponent = clamp(floor(log2(max(abs(x), 1.0 / 16384.0))), -14.0, 15.0);
    VECTOR digits = roundEven(x * exp2(10.0 - exponent));
    return digits * exp2(exponent - 10.0) * (1.0 + step(65520.0, abs(x)) * 1.0e38);
}

// To the least that GLSL ES allows of `lowp`: 256ths, from -2 to 2.
VECTOR glfit_fixed(VECTOR x) {
    return roundEven(clamp(x, -2.0, 2.0) * 256.0) / 256.0;
}

T glfit_reduce(T x) {
#if COLUMNS == 1
    return ROUND(x);
#else
    for (int column = 0; column < COLUMNS; column++) x[column] = ROUND(x[column]);
    return x;
#endif
}
