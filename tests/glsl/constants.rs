use crate::*;

#[track_caller]
fn assert_folds(ty: &str, expression: &str, expected: &[f64]) {
    let values = value_of_v(&format!("#version 450\nuniform {ty} v = {expression};"), &strict());
    let is_close =
        values.len() == expected.len() && values.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-6);
    assert!(is_close, "{expression} is {values:?}, not {expected:?}");
}

#[test]
fn integers_wrap_at_32_bits() {
    assert_folds("int", "0xffffffff", &[-1.0]);
    assert_folds("int", "2147483647 + 1", &[-2147483648.0]);
    assert_folds("uint", "0u - 1u", &[4294967295.0]);
    assert_folds("ivec3", "ivec3(-7 / 2, -8 >> 1, int(0x80000000u >> 31))", &[-3.0, -4.0, 1.0]);
    assert_folds("ivec2", "ivec2(-2.9, 017)", &[-2.0, 15.0]);
    assert_folds("bool", "0xffffffffu > 1u", &[1.0]);
}

#[test]
fn floats_round_to_32_bits_at_each_step() {
    assert_folds("float", "16777216.0 + 1.0 - 16777216.0", &[0.0]);
    assert_folds("float", "float(16777216.0LF + 1.0 - 16777216.0)", &[1.0]);
}

#[test]
fn matrices_go_by_columns() {
    assert_folds("vec3", "mat2x3(1, 2, 3, 4, 5, 6) * vec2(1, 10)", &[41.0, 52.0, 63.0]);
    assert_folds("vec2", "vec3(1, 10, 100) * mat2x3(1, 2, 3, 4, 5, 6)", &[321.0, 654.0]);
    assert_folds("mat2", "mat2(1, 2, 3, 4) * mat2(5, 6, 7, 8)", &[23.0, 34.0, 31.0, 46.0]);
    assert_folds("mat3", "mat3(mat2(1, 2, 3, 4))", &[1.0, 2.0, 0.0, 3.0, 4.0, 0.0, 0.0, 0.0, 1.0]);
    assert_folds("mat2", "inverse(mat2(1, 2, 3, 4))", &[-2.0, 1.0, 1.5, -0.5]);
    assert_folds("mat3x2", "transpose(mat2x3(1, 2, 3, 4, 5, 6))", &[1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
}

#[test]
fn aggregates_and_functions_fold() {
    let table = "struct S { float a; vec2 b[2]; }; const S s[] = { { 1, { vec2(2, 3), vec2(4, 5) } }, S(6, vec2[](vec2(7), vec2(8, 9))) };";
    let values = value_of_v(
        &format!("#version 450\n{table}\nuniform vec3 v = vec3(s[1].b[1].yx, s.length());"),
        &strict(),
    );
    assert_eq!(values, [9.0, 8.0, 2.0]);
    assert_folds("vec3", "cross(vec3(1, 0, 0), vec3(0, 1, 0))", &[0.0, 0.0, 1.0]);
    assert_folds("vec3", "vec3(mod(-1.0, 3.0), smoothstep(0.0, 2.0, 1.0), roundEven(2.5))", &[2.0, 0.5, 2.0]);
    assert_folds("uint", "packHalf2x16(vec2(1.0, -2.0))", &[f64::from(0xc000_3c00_u32)]);
    assert_folds(
        "ivec3",
        "ivec3(findMSB(-1), bitfieldExtract(0xf0, 4, 4), bitCount(0xf0fu))",
        &[-1.0, -1.0, 8.0],
    );
}
