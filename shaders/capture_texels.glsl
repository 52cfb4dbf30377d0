#version 430
// Captures what a sampler gives, four texels to a vertex. SAMPLER is its type and TEXEL that of a lookup. One of
// IS_1D, IS_1DArray, IS_2D and so on is defined, after the rest of the type's name.

uniform SAMPLER source;
// The level to read. -1 asks for the size of the base level, and -2 for the border's colour.
uniform int level;
// The number of the first texel, counting samples, columns, rows and layers.
uniform int first;
// The level's width, height, depth and samples.
uniform ivec4 size;

flat out TEXEL texel0, texel1, texel2, texel3;

#if defined(IS_Cube) || defined(IS_CubeArray)
// The inverse of table 8.19 of OpenGL 4.6.
vec3 direction(ivec3 at) {
    vec2 p = (vec2(at.xy) + 0.5) / vec2(size.xy) * 2.0 - 1.0;
    int face = at.z % 6;
    float side = face % 2 == 0 ? 1.0 : -1.0;
    return face < 2 ? vec3(side, -p.y, -side * p.x) : face < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
}
#endif

TEXEL fetch(int number) {
    number = min(number, size.x * size.y * size.z * size.w - 1);
    int pixel = number / size.w;
    ivec3 at = ivec3(pixel % size.x, pixel / size.x % size.y, pixel / size.x / size.y);
#if defined(IS_1D)
    return texelFetch(source, at.x, level);
#elif defined(IS_Buffer)
    return texelFetch(source, at.x);
#elif defined(IS_2DRect)
    return texelFetch(source, at.xy);
#elif defined(IS_2DMS)
    return texelFetch(source, at.xy, number % size.w);
#elif defined(IS_2DMSArray)
    return texelFetch(source, at, number % size.w);
#elif defined(IS_Cube)
    return textureLod(source, direction(at), float(level));
#elif defined(IS_CubeArray)
    return textureLod(source, vec4(direction(at), at.z / 6), float(level));
#elif defined(IS_2DArray) || defined(IS_3D)
    return texelFetch(source, at, level);
#else
    return texelFetch(source, at.xy, level);
#endif
}

ivec3 base_size() {
#if defined(IS_1D)
    return ivec3(textureSize(source, 0), 1, 1);
#elif defined(IS_Buffer)
    return ivec3(textureSize(source), 1, 1);
#elif defined(IS_2DRect) || defined(IS_2DMS)
    return ivec3(textureSize(source), 1);
#elif defined(IS_2DMSArray)
    return textureSize(source);
#elif defined(IS_Cube)
    return ivec3(textureSize(source, 0), 6);
#elif defined(IS_CubeArray)
    return textureSize(source, 0) * ivec3(1, 1, 6);
#elif defined(IS_2DArray) || defined(IS_3D)
    return textureSize(source, 0);
#else
    return ivec3(textureSize(source, 0), 1);
#endif
}

// It is outside along every axis.
TEXEL border() {
#if defined(IS_1D)
    return textureLod(source, -4.0, 0.0);
#elif defined(IS_2DRect)
    return texture(source, vec2(-4.0));
#elif defined(IS_2DArray) || defined(IS_3D)
    return textureLod(source, vec3(-4.0), 0.0);
#elif defined(IS_2D) || defined(IS_1DArray)
    return textureLod(source, vec2(-4.0), 0.0);
#else
    return TEXEL(0);
#endif
}

void main() {
    gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
    if (level >= 0) {
        int number = first + 4 * gl_VertexID;
        texel0 = fetch(number);
        texel1 = fetch(number + 1);
        texel2 = fetch(number + 2);
        texel3 = fetch(number + 3);
    } else if (level == -1) {
        // A float holds each half exactly.
        texel0 = TEXEL(base_size() & 65535, 0);
        texel1 = TEXEL(base_size() >> 16, 0);
    } else {
        texel0 = border();
    }
}
