// The hyperbolic functions, for one component.
//
// Near 0 the defining formulas cancel, so the series take over. Far from it they would overflow
// before the result does.

float glfit_sinh(float x) {
    float square = x * x;
    if (square < 0.0625) return x + x * square * (1.0 / 6.0 + square / 120.0);
    float root = exp(0.5 * abs(x));
    return sign(x) * root * (0.5 * root - 0.5 * exp(-1.5 * abs(x)));
}

float glfit_cosh(float x) {
    float root = exp(0.5 * abs(x));
    return root * (0.5 * root + 0.5 * exp(-1.5 * abs(x)));
}

float glfit_tanh(float x) {
    float square = x * x;
    if (square < 0.015625) return x - x * square * (1.0 / 3.0 - square * (2.0 / 15.0));
    float small = exp(-2.0 * abs(x));
    return sign(x) * (1.0 - small) / (1.0 + small);
}

float glfit_asinh(float x) {
    float square = x * x;
    if (square < 0.015625) return x - x * square * (1.0 / 6.0 - square * 0.075);
    return sign(x) * (abs(x) > 4096.0 ? log(abs(x)) + log(2.0) : log(abs(x) + sqrt(square + 1.0)));
}

float glfit_acosh(float x) {
    return x > 4096.0 ? log(x) + log(2.0) : log(x + sqrt((x - 1.0) * (x + 1.0)));
}

float glfit_atanh(float x) {
    float square = x * x;
    if (square < 0.015625) return x + x * square * (1.0 / 3.0 + square * 0.2);
    return 0.5 * log((1.0 + x) / (1.0 - x));
}
