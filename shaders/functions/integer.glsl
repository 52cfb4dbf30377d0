// The integer functions of GLSL 4.00, for one component. T is `int` or `uint`.
// No shift here reaches 32, which would be undefined.

// The shift to the right extends the sign of an `int`.
T glfit_bitfieldExtract(T value, int offset, int bits) {
    return bits == 0 ? T(0) : value << (32 - offset - bits) >> (32 - bits);
}

T glfit_bitfieldInsert(T base, T insert, int offset, int bits) {
    if (bits == 0) return base;
    T mask = T(0xffffffffu >> (32 - bits) << offset);
    return base & ~mask | insert << offset & mask;
}

T glfit_bitfieldReverse(T value) {
    uint x = uint(value);
    x = (x & 0x55555555u) << 1 | x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) << 2 | x >> 2 & 0x33333333u;
    x = (x & 0x0f0f0f0fu) << 4 | x >> 4 & 0x0f0f0f0fu;
    x = (x & 0x00ff00ffu) << 8 | x >> 8 & 0x00ff00ffu;
    return T(x << 16 | x >> 16);
}

int glfit_bitCount(T value) {
    uint x = uint(value);
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    x = x + (x >> 4) & 0x0f0f0f0fu;
    return int(x * 0x01010101u >> 24);
}

// Counts the zeros below the lowest one.
int glfit_findLSB(T value) {
    uint x = uint(value);
    return x == 0u ? -1 : bitCount(~x & x - 1u);
}

// Fills in ones below the highest bit that differs from the sign, and counts them.
int glfit_findMSB(T value) {
    uint x = uint(value < T(0) ? ~value : value);
    x |= x >> 1;
    x |= x >> 2;
    x |= x >> 4;
    x |= x >> 8;
    return bitCount(x | x >> 16) - 1;
}

uint glfit_uaddCarry(uint x, uint y, out uint carry) {
    uint sum = x + y;
    carry = uint(sum < x);
    return sum;
}

uint glfit_usubBorrow(uint x, uint y, out uint borrow) {
    borrow = uint(x < y);
    return x - y;
}

// Long multiplication in 16-bit digits. No sum here overflows.
uint glfit_high_product(uint x, uint y) {
    uvec2 a = uvec2(x & 0xffffu, x >> 16);
    uvec2 b = uvec2(y & 0xffffu, y >> 16);
    uint first = a.y * b.x + (a.x * b.x >> 16);
    uint second = a.x * b.y + (first & 0xffffu);
    return a.y * b.y + (first >> 16) + (second >> 16);
}

void glfit_umulExtended(uint x, uint y, out uint high, out uint low) {
    high = glfit_high_product(x, y);
    low = x * y;
}

// Read as unsigned, a negative factor is too great by 2^32.
void glfit_imulExtended(int x, int y, out int high, out int low) {
    high = int(glfit_high_product(uint(x), uint(y))) - (x >> 31 & y) - (y >> 31 & x);
    low = int(uint(x) * uint(y));
}
