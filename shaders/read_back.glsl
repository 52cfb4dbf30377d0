// Draws what OpenGL ES can't read into a buffer of words, which it can. Without a SAMPLER it draws ones.

#ifdef VERTEX

void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}

#else

precision highp float;
precision highp int;
uniform int layer;
out uvec4 words;

#ifdef SAMPLER
uniform highp SAMPLER source;
#endif

void main() {
#if !defined(SAMPLER)
    words = uvec4(1u);
#elif defined(IS_2D)
    words = TO_BITS(texelFetch(source, ivec2(gl_FragCoord.xy), 0));
#elif defined(IS_Cube)
    // The inverse of table 3.21 of OpenGL ES 3.0.
    vec2 p = gl_FragCoord.xy / vec2(textureSize(source, 0)) * 2.0 - 1.0;
    float side = layer % 2 == 0 ? 1.0 : -1.0;
    vec3 direction = layer < 2 ? vec3(side, -p.y, -side * p.x)
        : layer < 4 ? vec3(p.x, side, side * p.y) : vec3(side * p.x, -p.y, side);
    words = TO_BITS(textureLod(source, direction, 0.0));
#else
    words = TO_BITS(texelFetch(source, ivec3(gl_FragCoord.xy, layer), 0));
#endif
}

#endif
