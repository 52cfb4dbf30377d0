#version 330 core
// The atlas has three texels for each pixel. A filter over five of them keeps colour fringes faint.

uniform sampler2D atlas;

in vec3 ink;
in vec2 in_atlas;
layout(location = 0, index = 0) out vec4 colour;
layout(location = 0, index = 1) out vec4 coverage;

float stripe(int offset) {
    return texelFetch(atlas, ivec2(3 * int(in_atlas.x) + offset, in_atlas.y), 0).r;
}

void main() {
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 5; tap++) {
        sum += float(3 - abs(tap - 2)) * vec3(stripe(tap), stripe(tap + 1), stripe(tap + 2));
    }
    colour = vec4(ink, 1.0);
    coverage = vec4(sum / 9.0, sum.g / 9.0);
}
