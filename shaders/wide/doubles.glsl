// IEEE 754's doubles as pairs of words, the low one first. This follows `integers.glsl`.
//
// Results are rounded to the nearest, with ties to even, and subnormal numbers are kept. A special case is a choice
// between values at the end, since a compiler that inlines every call is slow on branches. A `negative` is the sign in
// its place in the high word.

#define SIGN 0x80000000u
#define INFINITE uvec2(0u, 0x7ff00000u)
#define NOT_A_NUMBER uvec2(0u, 0x7ff80000u)

uvec2 glfit_abs_double(uvec2 a) { return uvec2(a.x, a.y & ~SIGN); }

uvec2 glfit_negate_double(uvec2 a) { return uvec2(a.x, a.y ^ SIGN); }

int glfit_exponent_field(uvec2 a) { return int(a.y >> 20 & 0x7ffu); }

bool glfit_is_zero(uvec2 a) { return (a.x | a.y << 1) == 0u; }

bool glfit_isnan_double(uvec2 a) { return (a.y & ~SIGN | uint(a.x != 0u)) > 0x7ff00000u; }

bool glfit_isinf_double(uvec2 a) { return glfit_abs_double(a) == INFINITE; }

// A finite number's magnitude is its significand times 2 to the power of its scale.
uvec2 glfit_significand(uvec2 a) { return uvec2(a.x, a.y & 0xfffffu | uint(glfit_exponent_field(a) != 0) << 20); }

int glfit_scale(uvec2 a) { return max(glfit_exponent_field(a), 1) - 1075; }

// The significand, moved up until its highest one is bit 52, and the scale that goes with that.
uvec2 glfit_normalised(uvec2 a, out int scale) {
    uvec2 bits = glfit_significand(a);
    int count = 52 - glfit_top_bit(bits);
    scale = glfit_scale(a) - count;
    return glfit_shift_left_uint64(bits, count);
}

// A shift that sets the lowest bit if any one is lost, which is all that rounding needs to know of those.
uvec2 glfit_sticky_shift(uvec2 a, int count) {
    count = min(count, 63);
    uint mask = (1u << (count & 31)) - 1u;
    uint lost = count >= 32 ? a.x | a.y & mask : a.x & mask;
    return glfit_shift_right_uint64(a, count) | uvec2(uint(lost != 0u), 0u);
}

// The double nearest to `bits` times 2^`scale`. If their lowest is sticky, there must be 55 or more. The significand's
// leading one is added to the exponent, so a carry out of it takes no work.
uvec2 glfit_round_to_double(uint negative, int scale, uvec2 bits) {
    int top = glfit_top_bit(bits), exponent = scale + top + 1023;
    uvec2 kept = glfit_sticky_shift(glfit_shift_left_uint64(bits, 63 - top), 9 + max(1 - exponent, 0));
    kept = glfit_add_uint64(kept, uvec2(1u + (kept.x >> 2 & 1u), 0u));
    uvec2 rounded = uvec2(kept.x >> 2 | kept.y << 30, (kept.y >> 2) + (uint(max(exponent, 1) - 1) << 20));
    rounded = exponent >= 2047 ? INFINITE : rounded;
    return (top < 0 ? uvec2(0u) : rounded) | uvec2(0u, negative);
}

uvec2 glfit_add_double(uvec2 a, uvec2 b) {
    bool swaps = glfit_less_uint64(glfit_abs_double(a), glfit_abs_double(b));
    uvec2 large = swaps ? b : a, small = swaps ? a : b;
    int scale = glfit_scale(large);
    uvec2 term = glfit_shift_left_uint64(glfit_significand(small), 9);
    term = glfit_negate_by(glfit_sticky_shift(term, scale - glfit_scale(small)), glfit_sign_mask(a ^ b));
    uvec2 bits = glfit_add_uint64(glfit_shift_left_uint64(glfit_significand(large), 9), term);
    uvec2 sum = glfit_round_to_double((bits == uvec2(0u) ? a.y & b.y : large.y) & SIGN, scale - 9, bits);
    // A NaN is the larger operand.
    uvec2 special = (a ^ b) == uvec2(0u, SIGN) ? NOT_A_NUMBER : large;
    return glfit_exponent_field(large) == 2047 ? special : sum;
}

uvec2 glfit_subtract_double(uvec2 a, uvec2 b) { return glfit_add_double(a, glfit_negate_double(b)); }

uvec2 glfit_multiply_double(uvec2 a, uvec2 b) {
    int left, right;
    uvec2 x = glfit_normalised(a, left), y = glfit_normalised(b, right);
    // The high words have 21 bits, so the middle sum has no carry. The product has 105 or 106, of which 42 go.
    uvec2 low = glfit_whole_product(x.x, y.x);
    uvec2 middle = glfit_add_uint64(glfit_whole_product(x.x, y.y), glfit_whole_product(x.y, y.x));
    middle = glfit_add_uint64(middle, uvec2(low.y, 0u));
    uvec2 high = glfit_add_uint64(glfit_whole_product(x.y, y.y), uvec2(middle.y, 0u));
    uvec2 bits = glfit_shift_left_uint64(high, 22) | uvec2(middle.x >> 10 | uint((low.x | middle.x << 22) != 0u), 0u);
    uint negative = (a.y ^ b.y) & SIGN;
    uvec2 product = glfit_round_to_double(negative, left + right + 42, bits);
    bool is_invalid = any(bvec3(glfit_isnan_double(a), glfit_isnan_double(b), bits == uvec2(0u)));
    uvec2 special = is_invalid ? NOT_A_NUMBER : INFINITE | uvec2(0u, negative);
    return max(glfit_exponent_field(a), glfit_exponent_field(b)) == 2047 ? special : product;
}

// Long division by digits of 18 bits that floats estimate, a little low. The rest stays below twice the divisor, so it
// can be worked out modulo 2^64.
uvec2 glfit_divide_double(uvec2 a, uvec2 b) {
    int left, right;
    uvec2 rest = glfit_normalised(a, left), divisor = glfit_normalised(b, right), bits = uvec2(0u);
    float reciprocal = 262143.75 / glfit_roughly(divisor);
    for (int i = 0; i < 3; i++) {
        uvec2 digit = uvec2(uint(glfit_roughly(rest) * reciprocal), 0u);
        bits = glfit_add_uint64(glfit_shift_left_uint64(bits, 18), digit);
        rest = glfit_subtract_uint64(glfit_shift_left_uint64(rest, 18), glfit_multiply_uint64(digit, divisor));
    }
    bool fits = glfit_at_most_uint64(divisor, rest);
    bits = glfit_shift_left_uint64(glfit_add_uint64(bits, uvec2(uint(fits), 0u)), 1);
    bits.x |= uint(rest != (fits ? divisor : uvec2(0u)));
    uint negative = (a.y ^ b.y) & SIGN;
    uvec2 quotient = glfit_round_to_double(negative, left - right - 55, bits);
    bool overflows = any(bvec2(glfit_isinf_double(a), glfit_is_zero(b)));
    bool vanishes = any(bvec2(glfit_is_zero(a), glfit_isinf_double(b)));
    quotient = overflows || vanishes ? (overflows ? INFINITE : uvec2(0u)) | uvec2(0u, negative) : quotient;
    return any(bvec3(glfit_isnan_double(a), glfit_isnan_double(b), overflows && vanishes)) ? NOT_A_NUMBER : quotient;
}

// Likewise: 27 bits from a float's root, and then digits of 10 and 17. What `bits` lack of the true root is the rest
// divided by the sum of the two.
uvec2 glfit_sqrt_double(uvec2 a) {
    int scale;
    uvec2 rest = glfit_normalised(a, scale);
    rest = glfit_shift_left_uint64(rest, scale & 1);
    float root = sqrt(glfit_roughly(rest));
    uvec2 bits = uvec2(uint(root * 0.99999905), 0u);
    rest = glfit_subtract_uint64(rest, glfit_whole_product(bits.x, bits.x));
    for (int width = 10; width <= 17; width += 7) {
        float unit = float(1 << width);
        uvec2 digit = uvec2(uint(glfit_roughly(rest) * (unit * 0.99999809) / (glfit_roughly(bits) + root)), 0u);
        uvec2 before = glfit_shift_left_uint64(bits, width);
        bits = glfit_add_uint64(before, digit);
        uvec2 growth = glfit_multiply_uint64(digit, glfit_add_uint64(before, bits));
        rest = glfit_subtract_uint64(glfit_shift_left_uint64(rest, 2 * width), growth);
        root *= unit;
    }
    // The square of the next number is greater by this. The root of a double is never halfway between two.
    uvec2 next = glfit_shift_left_uint64(bits, 1) | uvec2(1u, 0u);
    bits = glfit_shift_right_uint64(glfit_add_uint64(bits, uvec2(1u + uint(glfit_at_most_uint64(next, rest)), 0u)), 1);
    bits.y += uint((scale >> 1) + 1048) << 20;
    bits = (a.y & SIGN) != 0u ? NOT_A_NUMBER : glfit_exponent_field(a) == 2047 ? a : bits;
    return glfit_is_zero(a) ? a : bits;
}

// An integer that is in the same order as the number, with one value for both zeros.
uvec2 glfit_rank(uvec2 a) { return glfit_negate_by(glfit_abs_double(a), glfit_sign_mask(a)); }

bool glfit_less_double(uvec2 a, uvec2 b) {
    return all(bvec3(glfit_less_int64(glfit_rank(a), glfit_rank(b)), !glfit_isnan_double(a), !glfit_isnan_double(b)));
}

bool glfit_at_most_double(uvec2 a, uvec2 b) {
    return !any(bvec3(glfit_less_int64(glfit_rank(b), glfit_rank(a)), glfit_isnan_double(a), glfit_isnan_double(b)));
}

bool glfit_equal_double(uvec2 a, uvec2 b) {
    return any(bvec2(glfit_is_zero(a | b), all(bvec2(a == b, !glfit_isnan_double(a)))));
}

// Rounds to a whole number: to the nearest if `is_nearest`, and otherwise away from zero or towards it.
uvec2 glfit_whole_number(uvec2 a, bool is_nearest, bool is_away) {
    int exponent = glfit_exponent_field(a) - 1023;
    uvec2 kept = glfit_shift_left_uint64(uvec2(~0u), 52 - exponent);
    uint is_odd = glfit_shift_right_uint64(a, 52 - exponent).x & 1u;
    uvec2 nearest = glfit_add_uint64(glfit_shift_right_uint64(~kept, 1), uvec2(is_odd, 0u));
    uvec2 large = glfit_add_uint64(a, is_nearest ? nearest : is_away ? ~kept : uvec2(0u)) & kept;
    bool is_above = glfit_less_uint64(uvec2(0u, is_nearest ? 0x3fe00000u : 0u), glfit_abs_double(a));
    uvec2 small = uvec2(0u, a.y & SIGN | (is_above && (is_nearest || is_away) ? 0x3ff00000u : 0u));
    return exponent < 0 ? small : exponent < 52 ? large : a;
}

uvec2 glfit_trunc_double(uvec2 a) { return glfit_whole_number(a, false, false); }

uvec2 glfit_floor_double(uvec2 a) { return glfit_whole_number(a, false, a.y >= SIGN); }

uvec2 glfit_ceil_double(uvec2 a) { return glfit_whole_number(a, false, a.y < SIGN); }

uvec2 glfit_round_double(uvec2 a) { return glfit_whole_number(a, true, false); }

uvec2 glfit_frexp_double(uvec2 a, out int exponent) {
    uvec2 bits = glfit_normalised(a, exponent);
    bool stays = any(bvec2(glfit_is_zero(a), glfit_exponent_field(a) == 2047));
    exponent = stays ? 0 : exponent + 53;
    return stays ? a : uvec2(bits.x, bits.y + 0x3fd00000u | a.y & SIGN);
}

uvec2 glfit_ldexp_double(uvec2 a, int exponent) {
    uvec2 scaled = glfit_round_to_double(a.y & SIGN, glfit_scale(a) + clamp(exponent, -4096, 4096), glfit_significand(a));
    return glfit_exponent_field(a) == 2047 ? a : scaled;
}

// `bits` times 2^`scale`, which needs no rounding.
uvec2 glfit_exact_double(uint negative, int scale, uint bits) {
    int top = glfit_top_bit(uvec2(bits, 0u));
    uvec2 number = glfit_shift_left_uint64(uvec2(bits, 0u), 52 - top) + uvec2(0u, uint(scale + top + 1022) << 20);
    return (bits == 0u ? uvec2(0u) : number) | uvec2(0u, negative);
}

uvec2 glfit_uint_to_double(uint a) { return glfit_exact_double(0u, 0, a); }

uvec2 glfit_int_to_double(int a) { return glfit_exact_double(uint(a) & SIGN, 0, a < 0 ? 0u - uint(a) : uint(a)); }

uvec2 glfit_float_to_double(float a) {
    uint word = floatBitsToUint(a), field = word >> 23 & 0xffu;
    uvec2 number = glfit_exact_double(word & SIGN, max(int(field), 1) - 150, word & 0x7fffffu | uint(field != 0u) << 23);
    return field == 0xffu ? number | INFINITE : number;
}

uvec2 glfit_uint64_to_double(uvec2 a) { return glfit_round_to_double(0u, 0, a); }

uvec2 glfit_int64_to_double(uvec2 a) { return glfit_round_to_double(a.y & SIGN, 0, glfit_abs_int64(a)); }

float glfit_double_to_float(uvec2 a) {
    uvec2 bits = glfit_shift_left_uint64(glfit_significand(a), 11);
    float number = glfit_round_to_float(a.y & SIGN, glfit_exponent_field(a) - 896, bits.y | uint(bits.x != 0u));
    return uintBitsToFloat(floatBitsToUint(number) | uint(glfit_isnan_double(a)) << 22);
}

// The fraction is dropped. Every narrower integer is the low word of this.
uvec2 glfit_double_to_uint64(uvec2 a) {
    int scale = glfit_scale(a);
    uvec2 bits = glfit_significand(a);
    bits = scale >= 0 ? glfit_shift_left_uint64(bits, scale) : glfit_shift_right_uint64(bits, min(-scale, 63));
    return glfit_negate_by(bits, glfit_sign_mask(a));
}
