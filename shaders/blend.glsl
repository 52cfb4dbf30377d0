// The blending stage, as section 17.3.6 of the OpenGL 4.6 specification defines it, or one pass's share
// of it. src/runtime/polyfill/blend/codes.rs makes the codes, and says what their bits mean.
//
// The codes share one uniform, because llvmpipe pays for each component that it reads at every pixel.
// Operands are chosen and never multiplied by 0, which would turn an unused infinity into a NaN.

#ifdef INTEGERS
#define PACKED int
#define CODES ivec4
#define CODE int
#define UNPACK(all) (ivec4(all) >> ivec4(0, 7, 14, 22))
#define HAS(code, bit) ((code & bit) != 0)
#else
#define PACKED vec4
#define CODES vec4
#define CODE float
#define UNPACK(all) abs(all)
#define HAS(code, bit) (fract(code / float(2 * bit)) >= 0.5)
#endif

vec4 glfit_blend_factor(CODE code, vec4 source, vec4 second, vec4 destination, vec4 constant) {
    vec4 operand = HAS(code, 2) ? second : HAS(code, 1) ? source : vec4(0.0);
#ifdef WHOLE
    vec4 other = HAS(code, 2) ? constant : destination;
    other.a = HAS(code, 1) ? min(source.a, 1.0 - destination.a) : other.a;
    operand = HAS(code, 4) ? other : operand;
#endif
    operand.rgb = HAS(code, 8) ? operand.aaa : operand.rgb;
    return HAS(code, 16) ? operand : 1.0 - operand;
}

#define FACTORS(colour, alpha) vec4( \
    glfit_blend_factor(colour, source, second, destination, constant).rgb, \
    glfit_blend_factor(alpha, source, second, destination, constant).a)
#define CHOOSE(colour, alpha, bit, yes, no) \
    vec4(HAS(colour, bit) ? yes.rgb : no.rgb, HAS(alpha, bit) ? yes.a : no.a)

vec4 glfit_blend(PACKED all_codes, vec4 source, vec4 second, bool is_whole, vec4 destination, vec4 constant) {
    CODES codes = UNPACK(all_codes);
    float least = HAS(codes.y, 64) ? -1.0 : 0.0;
    source = HAS(codes.x, 64) ? clamp(source, least, 1.0) : source;
    second = HAS(codes.x, 64) ? clamp(second, least, 1.0) : second;
    vec4 result = CHOOSE(codes.x, codes.y, 32, vec4(1.0), source) * FACTORS(codes.x, codes.y);
#ifdef WHOLE
    if (is_whole) {
        vec4 kept = destination * FACTORS(codes.z, codes.w);
        result = result * CHOOSE(codes.z, codes.w, 32, vec4(-1.0), vec4(1.0)) +
            CHOOSE(codes.z, codes.w, 128, kept, vec4(0.0)) * CHOOSE(codes.z, codes.w, 64, vec4(-1.0), vec4(1.0));
    }
#endif
    return result;
}
