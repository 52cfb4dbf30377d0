// The functions that choose among values, for one component of type T.

// Unlike a blend, this lets nothing through from the value that isn't chosen, not even a NaN.
T glfit_mix(T x, T y, bool second) {
    return second ? y : x;
}

#ifndef BOOLEAN
T glfit_abs(T x) {
    return x < T(0) ? -x : x;
}

T glfit_sign(T x) {
    return T(x > T(0)) - T(x < T(0));
}

T glfit_min(T x, T y) {
    return y < x ? y : x;
}

T glfit_max(T x, T y) {
    return x < y ? y : x;
}

T glfit_clamp(T x, T low, T high) {
    return min(max(x, low), high);
}

T glfit_min3(T x, T y, T z) {
    return min(min(x, y), z);
}

T glfit_max3(T x, T y, T z) {
    return max(max(x, y), z);
}

T glfit_mid3(T x, T y, T z) {
    return max(min(x, y), min(max(x, y), z));
}
#endif
