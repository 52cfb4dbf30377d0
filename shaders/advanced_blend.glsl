// The advanced blend equation whose enum is EQUATION (OpenGL ES 3.2, section 15.1.4). `s` and `d` are the source's and the
// destination's colours, without their alphas.

float glfit_luminosity(vec3 c) {
    return dot(c, vec3(0.30, 0.59, 0.11));
}

float glfit_least(vec3 c) {
    return min(min(c.r, c.g), c.b);
}

float glfit_greatest(vec3 c) {
    return max(max(c.r, c.g), c.b);
}

// `base` with the luminosity of `other`, drawn towards grey until it is in range.
vec3 glfit_with_luminosity(vec3 base, vec3 other) {
    float grey = glfit_luminosity(other);
    vec3 tint = base - glfit_luminosity(base);
    float below = -glfit_least(tint), above = glfit_greatest(tint);
    if (below > grey) return grey + tint * (grey / below);
    if (above > 1.0 - grey && above > 0.0) return grey + tint * ((1.0 - grey) / above);
    return grey + tint;
}

vec3 glfit_with_saturation(vec3 base, vec3 other) {
    float own = glfit_greatest(base) - glfit_least(base);
    return own > 0.0 ? (base - glfit_least(base)) * ((glfit_greatest(other) - glfit_least(other)) / own) : vec3(0.0);
}

float glfit_hard_light(float s, float d) {
    return s <= 0.5 ? 2.0 * s * d : 1.0 - 2.0 * (1.0 - s) * (1.0 - d);
}

float glfit_blend_component(float s, float d) {
#if EQUATION == 0x9294
    return s * d;
#elif EQUATION == 0x9295
    return s + d - s * d;
#elif EQUATION == 0x9296
    return glfit_hard_light(d, s);
#elif EQUATION == 0x9297
    return min(s, d);
#elif EQUATION == 0x9298
    return max(s, d);
#elif EQUATION == 0x9299
    return d <= 0.0 ? 0.0 : s >= 1.0 ? 1.0 : min(1.0, d / (1.0 - s));
#elif EQUATION == 0x929A
    return d >= 1.0 ? 1.0 : s <= 0.0 ? 0.0 : 1.0 - min(1.0, (1.0 - d) / s);
#elif EQUATION == 0x929B
    return glfit_hard_light(s, d);
#elif EQUATION == 0x929C
    return d + (2.0 * s - 1.0) * (s <= 0.5 ? d * (1.0 - d) : d <= 0.25 ? d * ((16.0 * d - 12.0) * d + 3.0) : sqrt(d) - d);
#elif EQUATION == 0x929E
    return abs(d - s);
#else
    return s + d - 2.0 * s * d;
#endif
}

vec3 glfit_blend_colours(vec3 s, vec3 d) {
#if EQUATION == 0x92AD
    return glfit_with_luminosity(glfit_with_saturation(s, d), d);
#elif EQUATION == 0x92AE
    return glfit_with_luminosity(glfit_with_saturation(d, s), d);
#elif EQUATION == 0x92AF
    return glfit_with_luminosity(s, d);
#elif EQUATION == 0x92B0
    return glfit_with_luminosity(d, s);
#else
    return vec3(glfit_blend_component(s.r, d.r), glfit_blend_component(s.g, d.g), glfit_blend_component(s.b, d.b));
#endif
}

// A component that equals the alpha must give exactly 1, where two of the equations jump.
vec3 glfit_without_alpha(vec4 colour) {
    return colour.a > 0.0 ? mix(colour.rgb / colour.a, vec3(1.0), vec3(equal(colour.rgb, colour.aaa))) : vec3(0.0);
}

vec4 glfit_advanced_blend(vec4 source, vec4 destination) {
    source = clamp(source, 0.0, 1.0);
    vec3 s = glfit_without_alpha(source), d = glfit_without_alpha(destination);
    float both = source.a * destination.a;
    return vec4(glfit_blend_colours(s, d), 1.0) * both + vec4(s, 1.0) * (source.a - both) + vec4(d, 1.0) * (destination.a - both);
}
