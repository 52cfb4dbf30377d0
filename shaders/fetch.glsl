// Reads the destination from a texture that has the framebuffer's coordinates.

vec4 glfit_fetch(sampler2D destination, vec4 at) {
    return texelFetch(destination, ivec2(at.xy), 0);
}

ivec4 glfit_fetch(isampler2D destination, vec4 at) {
    return texelFetch(destination, ivec2(at.xy), 0);
}

uvec4 glfit_fetch(usampler2D destination, vec4 at) {
    return texelFetch(destination, ivec2(at.xy), 0);
}

// For targets without texelFetch. The texture's filter is the nearest texel.
vec4 glfit_fetch(sampler2D destination, vec4 at, vec4 texel) {
    return texture(destination, at.xy * texel.xy);
}

int glfit_stencil(uvec4 texel) {
    return int(texel.x);
}

int glfit_stencil(vec4 texel) {
    return int(255.0 * texel.x + 0.5);
}
