// The blending stage, as section 17.3.6 of the OpenGL 4.6 specification defines it. The codes are
// floats so that GLSL ES 1.00 can run it, and src/runtime/blend.rs makes them.

// A code's size chooses the factor, and a negative code means one minus that.
vec4 glfit_blend_factor(float code, vec4 source, vec4 second, vec4 destination, vec4 constant) {
    float row = abs(code);
    vec4 factor =
        row < 1.5 ? vec4(0.0) :
        row < 2.5 ? source :
        row < 3.5 ? source.aaaa :
        row < 4.5 ? second :
        row < 5.5 ? second.aaaa :
        row < 6.5 ? destination :
        row < 7.5 ? destination.aaaa :
        row < 8.5 ? constant :
        row < 9.5 ? constant.aaaa :
        vec4(vec3(min(source.a, 1.0 - destination.a)), 1.0);
    return code < 0.0 ? 1.0 - factor : factor;
}

// 1 adds, 2 subtracts, 3 subtracts in reverse, 4 is the minimum and 5 the maximum.
vec4 glfit_blend_equation(float code, vec2 factors, vec4 source, vec4 second, vec4 destination, vec4 constant) {
    if (code > 3.5) {
        return code < 4.5 ? min(source, destination) : max(source, destination);
    }
    vec4 ours = source * glfit_blend_factor(factors.x, source, second, destination, constant);
    vec4 theirs = destination * glfit_blend_factor(factors.y, source, second, destination, constant);
    return code < 1.5 ? ours + theirs : code < 2.5 ? ours - theirs : theirs - ours;
}

// `equations` has the codes for RGB and for alpha, which are 0 while nothing is to be done, and then the
// least value that the target holds, which is 1 if it has no bounds.
vec4 glfit_blend(vec4 source, vec4 second, vec4 destination, vec4 constant, vec4 factors, vec4 equations) {
    if (equations.x < 0.5) {
        return source;
    }
    if (equations.z < 0.5) {
        source = clamp(source, equations.z, 1.0);
        second = clamp(second, equations.z, 1.0);
        constant = clamp(constant, equations.z, 1.0);
    }
    return vec4(
        glfit_blend_equation(equations.x, factors.xy, source, second, destination, constant).rgb,
        glfit_blend_equation(equations.y, factors.zw, source, second, destination, constant).a);
}
