// Triangles as lines or points. The first three columns of `corners` are the triangle's positions, and the last is this
// vertex's. `faces` and `offset` are described with their helper uniforms.

// The vertex of the list of triangles that `round` works out, where a triangle is drawn as `each` vertices.
int glfit_outline_vertex(int id, int each, int round) {
    int own = each == 3 ? id % 3 : (id % 6 + 5) / 2 % 3;
    return id / each * 3 + (round < 3 ? round : own);
}

// It is positive for a front face. Being homogeneous, it holds for a triangle that passes behind the eye too.
float glfit_outline_facing(mat4 corners, vec4 faces) {
    return faces.x * dot(corners[0].xyw, cross(corners[1].xyw, corners[2].xyw));
}

vec4 glfit_outline_position(mat4 corners, vec4 faces, vec4 offset) {
    if ((glfit_outline_facing(corners, faces) > 0.0 ? faces.y : faces.z) > 0.0) {
        return vec4(2.0, 2.0, 2.0, 1.0);
    }
    vec4 position = corners[3];
    if (offset.xyz != vec3(0.0)) {
        // The plane on which z / w is a linear function of x / w and y / w.
        vec3 a = corners[0].xyw, b = corners[1].xyw, c = corners[2].xyw;
        vec3 plane = corners[0].z * cross(b, c) + corners[1].z * cross(c, a) + corners[2].z * cross(a, b);
        float volume = abs(dot(a, cross(b, c)));
        vec2 slopes = volume > 0.0 ? abs(plane.xy) / volume * offset.xy : vec2(0.0);
        position.z += position.w * ((abs(slopes.x) > abs(slopes.y) ? slopes.x : slopes.y) + offset.z);
    }
    return position;
}
