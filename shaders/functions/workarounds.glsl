// Stand-ins for built-in functions that some drivers get wrong, for one component.

int glfit_abs(int x) {
    return x * sign(x);
}

// The lesser magnitude is divided by the greater, so that nothing overflows.
float glfit_atan(float y, float x) {
    const float pi = 3.14159265;
    if (y == 0.0) return x < 0.0 ? pi : 0.0;
    if (abs(y) > abs(x)) return sign(y) * (0.5 * pi) - atan(x / y);
    return atan(y / x) + (x < 0.0 ? sign(y) * pi : 0.0);
}
