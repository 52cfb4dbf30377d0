// The pack and unpack functions. The first component has the lowest bits.

uint glfit_join(ivec2 parts) {
    uvec2 bits = uvec2(parts) & 0xffffu;
    return bits.x | bits.y << 16;
}

uint glfit_join(ivec4 parts) {
    uvec4 bits = uvec4(parts) & 0xffu;
    return bits.x | bits.y << 8 | bits.z << 16 | bits.w << 24;
}

uint glfit_packUnorm2x16(vec2 v) {
    return glfit_join(ivec2(roundEven(clamp(v, 0.0, 1.0) * 65535.0)));
}

uint glfit_packSnorm2x16(vec2 v) {
    return glfit_join(ivec2(roundEven(clamp(v, -1.0, 1.0) * 32767.0)));
}

uint glfit_packUnorm4x8(vec4 v) {
    return glfit_join(ivec4(roundEven(clamp(v, 0.0, 1.0) * 255.0)));
}

uint glfit_packSnorm4x8(vec4 v) {
    return glfit_join(ivec4(roundEven(clamp(v, -1.0, 1.0) * 127.0)));
}

vec2 glfit_unpackUnorm2x16(uint bits) {
    return vec2(bits & 0xffffu, bits >> 16) / 65535.0;
}

vec2 glfit_unpackSnorm2x16(uint bits) {
    return max(vec2(ivec2(bits << 16, bits) >> 16) / 32767.0, -1.0);
}

vec4 glfit_unpackUnorm4x8(uint bits) {
    return vec4(uvec4(bits) >> uvec4(0, 8, 16, 24) & 0xffu) / 255.0;
}

vec4 glfit_unpackSnorm4x8(uint bits) {
    return max(vec4(ivec4(uvec4(bits) << uvec4(24, 16, 8, 0)) >> 24) / 127.0, -1.0);
}

// Rounds to the nearest, and a tie to the even. A carry out of the digits raises the exponent.
int glfit_to_half(float x) {
    uint bits = floatBitsToUint(x);
    int magnitude = int(bits & 0x7fffffffu);
    int rounded = magnitude > 0x7f800000 ? 0x7e00
        : magnitude < 0x38800000 ? int(roundEven(abs(x) * 16777216.0))
        : min(magnitude - 0x38000000 + 0xfff + (magnitude >> 13 & 1) >> 13, 0x7c00);
    return int(bits >> 16 & 0x8000u) | rounded;
}

float glfit_from_half(uint bits) {
    uint magnitude = bits & 0x7fffu;
    uint widened = magnitude < 0x400u ? floatBitsToUint(float(magnitude) / 16777216.0)
        : (magnitude << 13) + (magnitude < 0x7c00u ? 0x38000000u : 0x70000000u);
    return uintBitsToFloat((bits & 0x8000u) << 16 | widened);
}

uint glfit_packHalf2x16(vec2 v) {
    return glfit_join(ivec2(glfit_to_half(v.x), glfit_to_half(v.y)));
}

vec2 glfit_unpackHalf2x16(uint bits) {
    return vec2(glfit_from_half(bits), glfit_from_half(bits >> 16));
}
