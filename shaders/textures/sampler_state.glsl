// Samples a texture as sections 3.8.10 and 3.8.11 of OpenGL 3.3 say, where the driver lacks a part of the sampler's state.
//
// The driver's own sampler picks the nearest level, repeats or mirrors as the app's does, and clamps to the edge where that
// clamps to the border. It filters linearly within a level unless BY_TEXELS is defined. BY_LEVELS says that the level or the
// filter depends on the level of detail. The runtime keeps these current:
//
//   filters  x, y: 1 if magnification and minification are linear; z: 0, 1 or 2 for no mipmaps, the nearest or two;
//            w: 1, or 0 for a texture that the driver samples rightly, as NATIVE does
//   lods     the bias, the least and the greatest level of detail, and the last level
//   wraps    xyz: 1 to clamp to the border; w: a bit each if a comparison passes when less, equal and greater
//   border   the colour, or the low halves of its integers, whose high halves are in `high`

#ifdef VOLUME
#define POINT vec3
#define TEXEL ivec3
#define CORNERS 8
#else
#define POINT vec2
#define TEXEL ivec2
#define CORNERS 4
#endif

#ifdef CUBE
// 1 along the major axis of `direction`.
vec3 glfit_major_axis(vec3 direction) {
    vec3 extent = abs(direction);
    return extent.z >= max(extent.x, extent.y) ? vec3(0, 0, 1) : extent.y >= extent.x ? vec3(0, 1, 0) : vec3(1, 0, 0);
}
#endif

// One sample of the driver's, at `texel` of a level of `size`, with as much of the border as its footprint covers.
RESULT glfit_point(SAMPLER s, vec4 p, POINT texel, POINT size, float level, vec4 wraps, RESULT border) {
    POINT covered = clamp(0.5 + min(texel, size - texel), 0.0, 1.0);
    covered = mix(POINT(1.0), covered, equal(wraps.AXES, POINT(1.0)));
#ifdef CUBE
    // No footprint reaches another face.
    texel = clamp(texel, vec2(0.5), size - 0.5);
    vec2 across = texel / size * 2.0 - 1.0;
    vec3 axis = glfit_major_axis(p.xyz);
    float side = dot(axis, p.xyz) < 0.0 ? -1.0 : 1.0;
    p.xyz = axis.x > 0.0 ? vec3(side, across.yx) : axis.y > 0.0 ? vec3(across.x, side, across.y) : vec3(across, side);
#else
    p.AXES = texel / size;
#endif
    RESULT value = textureLod(s, COORDINATES(p), level);
    float share = covered.x * covered.y;
#ifdef VOLUME
    share *= covered.z;
#endif
#ifdef INTEGER
    return share > 0.0 ? value : border;
#else
    return share == 1.0 ? value : share == 0.0 ? border : mix(border, value, share);
#endif
}

RESULT glfit_level(SAMPLER s, vec4 p, POINT at, float level, bool is_linear, vec4 wraps, RESULT border) {
    POINT size = POINT(max(textureSize(s, 0).AXES >> int(level), TEXEL(1)));
    POINT texel = at * size + POINT(OFFSET);
#if defined(BY_TEXELS) && !defined(INTEGER)
    if (is_linear) {
        POINT first = floor(texel - 0.5) + 0.5;
        RESULT sum = RESULT(0.0);
        for (int corner = 0; corner < CORNERS; ++corner) {
            POINT tap = first + POINT((ivec3(corner) >> ivec3(0, 1, 2) & 1).AXES);
            vec3 weights = vec3(1.0);
            weights.AXES -= abs(tap - texel);
            float weight = weights.x * weights.y * weights.z;
            // An infinite texel that has no weight mustn't spoil the sum.
            if (weight > 0.0) {
                sum += weight * glfit_point(s, p, tap, size, level, wraps, border);
            }
        }
        return sum;
    }
#endif
    return glfit_point(s, p, is_linear ? texel : floor(texel) + 0.5, size, level, wraps, border);
}

RESULT glfit_sample(
    SAMPLER s, PLACE place,
#ifdef GRADIENTS
    GRADIENT dx, GRADIENT dy,
#else
    float given,
#endif
    vec4 filters, vec4 lods, vec4 wraps, vec4 colour
#ifdef INTEGER
    , vec4 high
#endif
) {
#ifdef NATIVE
    if (filters.w == 0.0) {
        return NATIVE;
    }
#endif
    vec4 p = PADDED;
#ifdef CUBE
    vec3 axis = glfit_major_axis(p.xyz);
    float major = dot(axis, p.xyz);
    vec3 on_face = p.xyz / abs(major) * 0.5 + 0.5;
    vec2 at = axis.x > 0.0 ? on_face.zy : axis.y > 0.0 ? on_face.xz : on_face.xy;
#else
    POINT at = p.AXES;
#endif

#if defined(SHADOW)
    float reference = clamp(p.REFERENCE, 0.0, 1.0);
    float border = float(int(wraps.w) >> (reference < colour.x ? 0 : reference == colour.x ? 1 : 2) & 1);
#elif defined(INTEGER)
    RESULT border = RESULT(uvec4(high) << 16 | uvec4(colour));
#else
    vec4 border = colour;
#endif

#ifndef BY_LEVELS
    return glfit_level(s, p, at, 0.0, filters.x > 0.0, wraps, border);
#else
#if defined(GRADIENTS) || defined(DERIVATIVES)
#ifdef DERIVATIVES
    GRADIENT dx = dFdx(GRADIENT(p)), dy = dFdy(GRADIENT(p));
#endif
#ifdef CUBE
    float scale = float(textureSize(s, 0).x) * 0.5 / major;
    dx -= p.xyz * dot(axis, dx) / major;
    dy -= p.xyz * dot(axis, dy) / major;
#else
    POINT scale = POINT(textureSize(s, 0).AXES);
#endif
    float lod = log2(max(max(length(dx * scale), length(dy * scale)), 1e-9));
#ifdef DERIVATIVES
    lod += given;
#endif
#else
    float lod = given;
#endif
    lod = min(max(lod, lods.y), lods.z);
    bool is_linear = (lod > 0.0 ? filters.y : filters.x) > 0.0;
    float level = clamp(filters.z == 1.0 ? ceil(lod - 0.5) : lod, 0.0, lods.w);
    RESULT value = glfit_level(s, p, at, floor(level), is_linear, wraps, border);
#ifndef INTEGER
    if (fract(level) > 0.0) {
        value = mix(value, glfit_level(s, p, at, ceil(level), is_linear, wraps, border), fract(level));
    }
#endif
    return value;
#endif
}
