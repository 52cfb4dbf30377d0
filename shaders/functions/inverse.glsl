// `determinant` and `inverse`, by cofactors.

float glfit_determinant(mat2 m) {
    return m[0].x * m[1].y - m[1].x * m[0].y;
}

mat2 glfit_inverse(mat2 m) {
    return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / determinant(m);
}

float glfit_determinant(mat3 m) {
    return dot(m[0], cross(m[1], m[2]));
}

mat3 glfit_inverse(mat3 m) {
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    return transpose(cofactors) / dot(m[0], cofactors[0]);
}

// The cofactors of the first column of a matrix whose other columns are these.
vec4 glfit_cofactors(vec4 a, vec4 b, vec4 c) {
    vec3 upper = cross(b.xyz, c.xyz);
    vec3 lower = b.xyz * c.w - c.xyz * b.w;
    return vec4(cross(a.xyz, lower) + a.w * upper, -dot(a.xyz, upper));
}

float glfit_determinant(mat4 m) {
    return dot(m[0], glfit_cofactors(m[1], m[2], m[3]));
}

// Each exchange of two columns turns the sign over.
mat4 glfit_inverse(mat4 m) {
    mat4 cofactors = mat4(
        glfit_cofactors(m[1], m[2], m[3]), glfit_cofactors(m[0], m[3], m[2]),
        glfit_cofactors(m[3], m[0], m[1]), glfit_cofactors(m[2], m[1], m[0]));
    return transpose(cofactors) / dot(m[0], cofactors[0]);
}
