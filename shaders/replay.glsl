// What a vertex shader needs to stand in for a later stage. `SHEET` is the sampler type of the texture that holds the
// captured vertices, which has rows of `WIDTH` texels if it is 2D. A primitive that is put out has `SIZE` vertices.

uvec4 glfit_sheet_texel(usamplerBuffer sheet, int position) {
    return texelFetch(sheet, position);
}

uvec4 glfit_sheet_texel(usampler2D sheet, int position) {
    return texelFetch(sheet, ivec2(uint(position) % uint(WIDTH), uint(position) / uint(WIDTH)), 0);
}

uvec2 glfit_sheet_pair(SHEET sheet, int position) {
    uvec4 four = glfit_sheet_texel(sheet, position >> 1);
    return (position & 1) == 0 ? four.xy : four.zw;
}

int glfit_sheet_word(SHEET sheet, int position) {
    uvec4 four = glfit_sheet_texel(sheet, position >> 2);
    uvec2 two = (position & 2) == 0 ? four.xy : four.zw;
    return int((position & 1) == 0 ? two.x : two.y);
}

// Takes the lowest digit in base `radix` off `number`.
int glfit_take_digit(inout int number, int radix) {
    int rest = int(uint(number) / uint(radix));
    int digit = number - rest * radix;
    number = rest;
    return digit;
}

// Whether the vertex at `position` in its strip is `corner` of the primitive that ends `ahead` vertices later. Every
// other triangle has two corners exchanged, which keeps the winding; the provoking vertex is never one of them.
bool glfit_is_corner(int ahead, int position, int corner, bool first_provokes) {
#if SIZE == 3
    int provoking = first_provokes ? 2 : 0;
    if (corner == 2 - provoking) return ahead == provoking;
    return ahead >= 0 && ahead <= 2 && ahead != provoking && ((position & 1) == 1) == (corner == 1);
#else
    return ahead == SIZE - 1 - corner;
#endif
}
