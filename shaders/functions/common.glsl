// The common functions of GLSL 1.30, for one component. They need no true integers.

float glfit_trunc(float x) {
    return x < 0.0 ? ceil(x) : floor(x);
}

// Of a magnitude, the fraction is exact, which `floor(x + 0.5)` is not.
float glfit_roundEven(float x) {
    float whole = floor(abs(x));
    float rest = abs(x) - whole;
    if (rest > 0.5 || (rest == 0.5 && fract(whole * 0.5) != 0.0)) whole += 1.0;
    return x < 0.0 ? -whole : whole;
}

float glfit_round(float x) {
    return roundEven(x);
}

// An infinity has no fraction.
float glfit_modf(float x, out float whole) {
    float truncated = trunc(x);
    whole = truncated;
    return x == truncated ? 0.0 : x - truncated;
}

// Compilers fold `x != x` away, and so they do any pair of comparisons with the same bound.
bool glfit_isnan(float x) {
    return (x < 1.0 || x > 0.0) ? false : true;
}

// This holds whatever the largest float is.
bool glfit_isinf(float x) {
    return abs(x) > 1.0 && x * 0.5 == x;
}

// Without `precise`, GLSL lets `fma` round twice.
float glfit_fma(float a, float b, float c) {
    return a * b + c;
}
