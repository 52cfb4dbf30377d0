// What the last stages of desktop OpenGL do to a colour. Each `int` is a constant, and the value of a GL enum.

// The low four bits of an operation's enum are its truth table (OpenGL 3.3, table 4.3).
uvec4 glfit_logic_op(uvec4 s, uvec4 d, uvec4 most, int op) {
    uvec4 result = uvec4(0u);
    if ((op & 1) != 0) result |= s & d;
    if ((op & 2) != 0) result |= s & ~d;
    if ((op & 4) != 0) result |= ~s & d;
    if ((op & 8) != 0) result |= ~s & ~d;
    return result & most;
}

ivec4 glfit_logic_op(ivec4 s, ivec4 d, uvec4 most, int op) {
    uvec4 top = most ^ (most >> 1);
    return ivec4((glfit_logic_op(uvec4(s), uvec4(d), most, op) ^ top) - top);
}

vec4 glfit_logic_op(vec4 s, vec4 d, uvec4 most, int op) {
    vec4 scale = max(vec4(most), 1.0);
    return vec4(glfit_logic_op(uvec4(clamp(s, 0.0, 1.0) * scale + 0.5), uvec4(d * scale + 0.5), most, op)) / scale;
}

// Equations 4.1 and 3.24 of OpenGL 3.3.
vec4 glfit_encode_srgb(vec4 colour) {
    vec3 c = clamp(colour.rgb, 0.0, 1.0);
    return vec4(mix(1.055 * pow(c, vec3(1.0 / 2.4)) - 0.055, 12.92 * c, lessThan(c, vec3(0.0031308))), colour.a);
}

vec4 glfit_decode_srgb(vec4 colour) {
    vec3 c = clamp(colour.rgb, 0.0, 1.0);
    return vec4(mix(pow((c + 0.055) / 1.055, vec3(2.4)), c / 12.92, lessThanEqual(c, vec3(0.04045))), colour.a);
}

vec4 glfit_clamp_colour(vec4 colour) {
    return clamp(colour, 0.0, 1.0);
}

// Table 4.2.
vec4 glfit_blend_factor(int factor, vec4 s, vec4 d, vec4 constant) {
    switch (factor) {
        case 0x0001: return vec4(1.0);
        case 0x0300: return s;
        case 0x0301: return 1.0 - s;
        case 0x0302: return s.aaaa;
        case 0x0303: return 1.0 - s.aaaa;
        case 0x0304: return d.aaaa;
        case 0x0305: return 1.0 - d.aaaa;
        case 0x0306: return d;
        case 0x0307: return 1.0 - d;
        case 0x0308: return vec4(vec3(min(s.a, 1.0 - d.a)), 1.0);
        case 0x8001: return constant;
        case 0x8002: return 1.0 - constant;
        case 0x8003: return constant.aaaa;
        case 0x8004: return 1.0 - constant.aaaa;
    }
    return vec4(0.0);
}

// Table 4.1. `how` has the factors of the source and of the destination, and the equation.
vec4 glfit_blend_whole(ivec3 how, vec4 s, vec4 d, vec4 constant) {
    vec4 source = s * glfit_blend_factor(how.x, s, d, constant);
    vec4 destination = d * glfit_blend_factor(how.y, s, d, constant);
    switch (how.z) {
        case 0x8007: return min(s, d);
        case 0x8008: return max(s, d);
        case 0x800A: return source - destination;
        case 0x800B: return destination - source;
    }
    return source + destination;
}

vec4 glfit_blend(ivec3 rgb, ivec3 alpha, vec4 s, vec4 d, vec4 constant) {
    s = clamp(s, 0.0, 1.0);
    constant = clamp(constant, 0.0, 1.0);
    return vec4(glfit_blend_whole(rgb, s, d, constant).rgb, glfit_blend_whole(alpha, s, d, constant).a);
}
