// The levels and biases of array and cube shadow samplers, as gradients, which those do take.
// A constant OFFSET is there if the call has one.

#if defined(CUBE) && defined(ARRAYED)
// These take no gradients either. The runtime sees to it that the level makes no difference.
float glfit_any_level(SAMPLER s, vec4 p, float reference, float level) {
    return texture(s, p, reference);
}
#else
#ifdef OFFSET
#define SAMPLE(dx, dy) textureGradOffset(s, p, dx, dy, OFFSET)
#else
#define SAMPLE(dx, dy) textureGrad(s, p, dx, dy)
#endif

// The gradients fall a little short, so that rounding can't make level 0 a minification.
float glfit_level(SAMPLER s, vec4 p, float level) {
    vec2 stride = 0.99999 * exp2(level) / SIZE(s);
#ifdef CUBE
    // A face spans twice the major coordinate. The gradients run along the other two.
    vec3 extent = abs(p.xyz);
    float major = max(extent.x, max(extent.y, extent.z));
    vec3 axis = extent.z == major ? vec3(0, 0, 1) : extent.y == major ? vec3(0, 1, 0) : vec3(1, 0, 0);
    axis *= 2.0 * major * stride.x;
    return SAMPLE(axis.yzx, axis.zxy);
#else
    return SAMPLE(vec2(stride.x, 0.0), vec2(0.0, stride.y));
#endif
}

#if defined(FRAGMENT) && !defined(CUBE)
float glfit_bias(SAMPLER s, vec4 p, float bias) {
    return SAMPLE(dFdx(p.xy) * exp2(bias), dFdy(p.xy) * exp2(bias));
}
#endif
#endif
