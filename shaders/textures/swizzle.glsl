// A texture's swizzle. Each component of `moves` is how far that one's source is from it, among red, green, blue, alpha, 0 and 1.

SCALAR glfit_source(TEXEL texel, int at) {
    return at < 2 ? (at == 0 ? texel.r : texel.g) : at < 4 ? (at == 2 ? texel.b : texel.a) : SCALAR(at - 4);
}

TEXEL glfit_swizzle(TEXEL texel, vec4 moves) {
    ivec4 at = ivec4(moves) + ivec4(0, 1, 2, 3);
    return TEXEL(glfit_source(texel, at.x), glfit_source(texel, at.y), glfit_source(texel, at.z), glfit_source(texel, at.w));
}
