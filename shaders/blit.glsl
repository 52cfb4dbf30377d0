// Copies a texture to every draw buffer or, with no OUTPUTS, to the depth buffer.

#ifdef VERTEX

void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0);
}

#else

uniform highp SAMPLER source;
// The scale and then the offset that take a pixel to its texture coordinates.
uniform vec4 mapping;

#if OUTPUTS > 0
layout(location = 0) out COLOUR colours[OUTPUTS];
#endif

void main() {
    vec2 place = gl_FragCoord.xy * mapping.xy + mapping.zw;
    if (place != clamp(place, 0.0, 1.0)) {
        discard;
    }
    COLOUR value = CONVERT(texture(source, place));
    // GLSL ES indexes outputs only by constants.
#if OUTPUTS == 0
    gl_FragDepth = value.x;
#else
    colours[0] = colours[1] = colours[2] = colours[3] = value;
#endif
#if OUTPUTS == 8
    colours[4] = colours[5] = colours[6] = colours[7] = value;
#endif
}

#endif
