#version 330
// Carries a compute shader's logged stores to a texture, and a texture's words on to a buffer.

// The first address, how many follow it, and how many make a row.
uniform ivec3 range;

#if defined(POINT)

layout(location = 0) in uint address;
layout(location = 1) in uvec4 logged;
uniform vec2 viewport;
flat out uvec4 value;

void main() {
    uint at = address - uint(range.x), row = uint(range.z);
    vec2 centre = (vec2(at % row, at / row) + 0.5) / viewport * 2.0 - 1.0;
    gl_Position = at < uint(range.y) ? vec4(centre, 0.0, 1.0) : vec4(4.0, 4.0, 4.0, 1.0);
    gl_PointSize = 1.0;
    value = logged;
}

#elif defined(COLOUR)

flat in uvec4 value;
layout(location = 0) out COLOUR colour;

void main() {
    colour = FROM_VALUE;
}

#else

uniform usampler2D words;
// What has been added to each byte of each word.
uniform sampler2D sums;
flat out uvec4 words0, words1, words2, words3;

uint word(int offset) {
    uint at = uint(min(range.x + 16 * gl_VertexID + offset, range.y - 1)), row = uint(range.z);
    ivec2 texel = ivec2(at % row, at / row);
    uint result = texelFetch(words, texel, 0).x;
#ifdef SUMS
    uvec4 bytes = uvec4(texelFetch(sums, texel, 0)) << uvec4(0, 8, 16, 24);
    result += bytes.x + bytes.y + bytes.z + bytes.w;
#endif
    return result;
}

uvec4 four(int offset) {
    return uvec4(word(offset), word(offset + 1), word(offset + 2), word(offset + 3));
}

void main() {
    gl_Position = vec4(0.0);
    words0 = four(0);
    words1 = four(4);
    words2 = four(8);
    words3 = four(12);
}

#endif
