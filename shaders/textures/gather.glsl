// `textureGather` and its kin, as four samples at the centres of texels. There every filter gives
// the one texel, and the sampler still does the wrapping, the border, the swizzle and the comparison.
// TEXEL is the type of the COMPONENT that is gathered.

TEXEL glfit_texel(SAMPLER s, PLACE centre, float reference) {
#if !defined(SHADOW)
    return BASE_LEVEL(s, centre)[COMPONENT];
#elif defined(CUBE) && defined(ARRAYED)
    return step(0.5, texture(s, centre, reference));
#elif defined(CUBE) || defined(ARRAYED)
    return step(0.5, BASE_LEVEL(s, vec4(centre, reference)));
#else
    return step(0.5, BASE_LEVEL(s, vec3(centre, reference)));
#endif
}

#ifndef CUBE
#ifdef ARRAYED
#define AT(offset) glfit_texel(s, vec3((first + vec2(offset)) / scale, place.z), reference)
#else
#define AT(offset) glfit_texel(s, (first + vec2(offset)) / scale, reference)
#endif

// Each offset moves the footprint, of which the first texel is taken.
RESULT glfit_gather(SAMPLER s, PLACE place, float reference, ivec2 a, ivec2 b, ivec2 c, ivec2 d) {
    vec2 scale = SCALE(s);
    vec2 first = floor(place.xy * scale - 0.5) + 0.5;
    return RESULT(AT(a), AT(b), AT(c), AT(d));
}

RESULT glfit_gather(SAMPLER s, PLACE place, float reference, ivec2 offset) {
    return glfit_gather(s, place, reference, offset + ivec2(0, 1), offset + 1, offset + ivec2(1, 0), offset);
}
#else
// The directions of s and t on the face that `p` points at, and that of the face.
mat3 glfit_face(vec3 p) {
    vec3 extent = abs(p);
    vec3 way = sign(p);
    if (extent.z >= max(extent.x, extent.y)) return mat3(way.z, 0, 0, 0, -1, 0, 0, 0, way.z);
    if (extent.y >= extent.x) return mat3(1, 0, 0, 0, 0, way.y, 0, way.y, 0);
    return mat3(0, 0, -way.x, 0, -1, 0, way.x, 0, 0);
}

// The centre of a texel that may lie one beyond the face, in the face's own directions.
// `edges` has 1 in x and y where that axis repeats, and in z if the cube is seamless.
vec3 glfit_centre(vec2 texel, float size, vec4 edges) {
    vec2 inside = clamp(texel, 0.0, size - 1.0);
    vec2 beyond = texel - inside;
    vec2 centre = (2.0 * inside + 1.0) / size - 1.0;
    if (edges.z == 0.0) return vec3(centre * (1.0 - 2.0 * abs(beyond) * edges.xy), 1.0);
    if (beyond.x != 0.0) return vec3(beyond.x, centre.y, 1.0 - 1.0 / size);
    if (beyond.y != 0.0) return vec3(centre.x, beyond.y, 1.0 - 1.0 / size);
    return vec3(centre, 1.0);
}

#ifdef ARRAYED
#define AT(x, y) glfit_texel(s, vec4(face * glfit_centre(first + vec2(x, y), size, edges), place.w), reference)
#else
#define AT(x, y) glfit_texel(s, face * glfit_centre(first + vec2(x, y), size, edges), reference)
#endif

RESULT glfit_gather(SAMPLER s, PLACE place, float reference, vec4 edges) {
    float size = SIZE(s).x;
    mat3 face = glfit_face(place.xyz);
    vec3 local = place.xyz * face;
    vec2 first = floor((local.xy / local.z + 1.0) * 0.5 * size - 0.5);
    RESULT texels = RESULT(AT(0, 1), AT(1, 1), AT(1, 0), AT(0, 0));
#ifdef INTEGER
    return texels;
#else
    // Three faces meet at a corner, where the fourth texel is the mean of theirs.
    vec4 is_beyond = vec4(lessThan(first, vec2(0.0)), greaterThan(first, vec2(size - 1.5)));
    vec4 is_corner = is_beyond.xzzx * is_beyond.wwyy * edges.z;
    return mix(texels, vec4(dot(texels, 1.0 - is_corner) / 3.0), greaterThan(is_corner, vec4(0.0)));
#endif
}
#endif
