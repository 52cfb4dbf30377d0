// The common functions of one 64-bit number, T, by the equations of GLSL 4.60, section 8.3.

T glfit_min(T x, T y) { return y < x ? y : x; }

T glfit_max(T x, T y) { return x < y ? y : x; }

T glfit_clamp(T x, T least, T most) { return min(max(x, least), most); }

T glfit_mix(T x, T y, bool a) { return a ? y : x; }

T glfit_sign(T x) { return T(int(x > T(0)) - int(x < T(0))); }

double glfit_mix(double x, double y, double a) { return x * (1.0lf - a) + y * a; }

double glfit_fract(double x) { return x - floor(x); }

double glfit_mod(double x, double y) { return x - y * floor(x / y); }

// Both parts have the sign of `x`, and an infinity has no fraction.
double glfit_modf(double x, out double whole) {
    whole = trunc(x);
    uvec2 fraction = unpackDouble2x32(isinf(x) ? 0.0lf : x - whole);
    return packDouble2x32(fraction | uvec2(0u, unpackDouble2x32(x).y & 0x80000000u));
}

double glfit_step(double edge, double x) { return x < edge ? 0.0lf : 1.0lf; }

double glfit_smoothstep(double start, double end, double x) {
    double t = clamp((x - start) / (end - start), 0.0lf, 1.0lf);
    return t * t * (3.0lf - (t + t));
}

double glfit_inversesqrt(double x) { return 1.0lf / sqrt(x); }

double glfit_fma(double a, double b, double c) { return a * b + c; }
