// The 16 bytes at `position * 16` of a storage buffer. A 2D texture has rows of `WIDTH` texels.

uvec4 glfit_storage_texel(usamplerBuffer words, int position) {
    return texelFetch(words, position);
}

uvec4 glfit_storage_texel(usampler2D words, int position) {
    return texelFetch(words, ivec2(uint(position) % uint(WIDTH), uint(position) / uint(WIDTH)), 0);
}
