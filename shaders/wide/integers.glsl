// 64-bit integers as pairs of words, the low one first. What doesn't depend on the sign is here only for `uint64`.
// No shift of a word reaches 32, which would be undefined.

uvec2 glfit_add_uint64(uvec2 a, uvec2 b) {
    uvec2 sum = a + b;
    return uvec2(sum.x, sum.y + uint(sum.x < a.x));
}

uvec2 glfit_subtract_uint64(uvec2 a, uvec2 b) { return uvec2(a.x - b.x, a.y - b.y - uint(a.x < b.x)); }

// `-a` if `mask` is all ones, and `a` if it is 0.
uvec2 glfit_negate_by(uvec2 a, uint mask) { return glfit_subtract_uint64(a ^ mask, uvec2(mask)); }

uvec2 glfit_negate_uint64(uvec2 a) { return glfit_subtract_uint64(uvec2(0u), a); }

uint glfit_sign_mask(uvec2 a) { return uint(int(a.y) >> 31); }

uvec2 glfit_whole_product(uint a, uint b) {
    uint high, low;
    umulExtended(a, b, high, low);
    return uvec2(low, high);
}

uvec2 glfit_multiply_uint64(uvec2 a, uvec2 b) {
    return glfit_whole_product(a.x, b.x) + uvec2(0u, a.x * b.y + a.y * b.x);
}

bool glfit_less_uint64(uvec2 a, uvec2 b) { return a.y == b.y ? a.x < b.x : a.y < b.y; }

bool glfit_less_int64(uvec2 a, uvec2 b) { return a.y == b.y ? a.x < b.x : int(a.y) < int(b.y); }

bool glfit_at_most_uint64(uvec2 a, uvec2 b) { return !glfit_less_uint64(b, a); }

bool glfit_at_most_int64(uvec2 a, uvec2 b) { return !glfit_less_int64(b, a); }

uvec2 glfit_shift_left_uint64(uvec2 a, int count) {
    int within = count & 31;
    uvec2 moved = uvec2(a.x << within, a.y << within | a.x >> 1 >> (31 - within));
    return (count & 32) != 0 ? uvec2(0u, moved.x) : moved;
}

uvec2 glfit_shift_right_uint64(uvec2 a, int count) {
    int within = count & 31;
    uvec2 moved = uvec2(a.x >> within | a.y << 1 << (31 - within), a.y >> within);
    return (count & 32) != 0 ? uvec2(moved.y, 0u) : moved;
}

uvec2 glfit_shift_right_int64(uvec2 a, int count) {
    uint mask = glfit_sign_mask(a);
    return glfit_shift_right_uint64(a ^ mask, count) ^ mask;
}

// The position of the highest one, or a negative number. With the bit below that cleared, no rounding can carry into it.
int glfit_top_bit(uvec2 a) {
    uint word = a.y != 0u ? a.y : a.x;
    return (floatBitsToInt(float(word & ~(word >> 1))) >> 23) - (a.y != 0u ? 95 : 127);
}

// Within two units in the last place.
float glfit_roughly(uvec2 a) { return float(a.y) * 4294967296.0 + float(a.x); }

// Each round takes off a multiple of `b` that floats estimate. The estimate is made low by 2^-19, which is twice the
// error that GLSL allows the floats, so the rest never turns negative, and each round gains 18 bits.
uvec2 glfit_long_division(uvec2 a, uvec2 b, out uvec2 rest) {
    float reciprocal = 0.99999809 / glfit_roughly(b);
    uvec2 quotient = uvec2(0u);
    for (int i = 0; i < 4; i++) {
        float estimate = glfit_roughly(a) * reciprocal;
        uint high = uint(estimate * 2.3283064365386963e-10);
        uvec2 digits = uvec2(uint(estimate - float(high) * 4294967296.0), high);
        quotient = glfit_add_uint64(quotient, digits);
        a = glfit_subtract_uint64(a, glfit_multiply_uint64(digits, b));
    }
    bool fits = glfit_at_most_uint64(b, a);
    rest = glfit_subtract_uint64(a, fits ? b : uvec2(0u));
    return glfit_add_uint64(quotient, uvec2(uint(fits), 0u));
}

uvec2 glfit_divide_uint64(uvec2 a, uvec2 b) {
    uvec2 rest;
    return glfit_long_division(a, b, rest);
}

uvec2 glfit_remainder_uint64(uvec2 a, uvec2 b) {
    uvec2 rest;
    glfit_long_division(a, b, rest);
    return rest;
}

uvec2 glfit_abs_int64(uvec2 a) { return glfit_negate_by(a, glfit_sign_mask(a)); }

uvec2 glfit_divide_int64(uvec2 a, uvec2 b) {
    return glfit_negate_by(glfit_divide_uint64(glfit_abs_int64(a), glfit_abs_int64(b)), glfit_sign_mask(a ^ b));
}

// It has the sign of `a`, as in C.
uvec2 glfit_remainder_int64(uvec2 a, uvec2 b) {
    return glfit_negate_by(glfit_remainder_uint64(glfit_abs_int64(a), glfit_abs_int64(b)), glfit_sign_mask(a));
}

uvec2 glfit_int_to_uint64(int a) { return uvec2(a, a >> 31); }

uvec2 glfit_uint_to_uint64(uint a) { return uvec2(a, 0u); }

// `bits` are those of a significand whose highest bit is the 32nd, and is worth 2^(`exponent` - 127). The lowest is set
// if any below it would be. The result is rounded to the nearest, with ties to even.
float glfit_round_to_float(uint negative, int exponent, uint bits) {
    int count = min(6 + max(1 - exponent, 0), 31);
    uint kept = bits >> count | uint(bits << (32 - count) != 0u);
    uint rounded = (kept + 1u + (kept >> 2 & 1u) >> 2) + (uint(max(exponent, 1) - 1) << 23);
    return uintBitsToFloat(negative | (exponent >= 255 ? 0x7f800000u : rounded));
}

float glfit_magnitude_to_float(uint negative, uvec2 a) {
    int top = glfit_top_bit(a);
    uvec2 bits = glfit_shift_left_uint64(a, 63 - top);
    return glfit_round_to_float(negative, top + 127, bits.y | uint(bits.x != 0u));
}

float glfit_uint64_to_float(uvec2 a) { return glfit_magnitude_to_float(0u, a); }

float glfit_int64_to_float(uvec2 a) { return glfit_magnitude_to_float(a.y & 0x80000000u, glfit_abs_int64(a)); }
