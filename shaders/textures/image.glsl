// `imageLoad`, from the 2D array that stands for an image. Outside it, a load gives zero (OpenGL 4.6, section 8.26).
// No unit is negative. Asking keeps the app's uniforms active.

TEXEL glfit_image_load(SAMPLER image, ivec3 at, int units) {
    bool is_inside = all(lessThan(uvec3(at), uvec3(textureSize(image, 0))));
    return is_inside && units >= 0 ? texelFetch(image, at, 0) : TEXEL(0);
}

ivec3 glfit_image_size(SAMPLER image, int units) {
    return units >= 0 ? textureSize(image, 0) : ivec3(0);
}
