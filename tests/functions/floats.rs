//! The functions that need no true integers, against the CPU, down to GLSL ES 1.00.

use crate::gpu::*;
use glfit::{Feature, Options};

/// A statement that sets `o`; its value for one component of `a`, `b` and `c`, or `None` where GLSL
/// leaves that undefined; and the error allowed, relative to the value.
type Case = (&'static str, fn(f64, f64, f64) -> Option<f64>, f64);

const EDGES: [f32; 17] = [
    0.0,
    -0.0,
    0.49999997,
    0.5,
    -0.5,
    1.0,
    -1.5,
    2.5,
    1.0e-5,
    89.0,
    -8388607.5,
    8388609.0,
    f32::MIN_POSITIVE,
    f32::MAX,
    f32::INFINITY,
    f32::NEG_INFINITY,
    f32::NAN,
];

fn check(feature: Feature, cases: &[Case]) {
    let inputs = inputs(&EDGES.map(f32::to_bits), |random| {
        let exponent = if random.bool() { random.i32(-6..7) } else { random.i32(-100..100) };
        ((random.f32() * 2.0 - 1.0) * 2f32.powi(exponent)).to_bits()
    });
    for context in ALL {
        let gpu = Gpu::open(context, &[feature]);
        for (body, reference, tolerance) in cases {
            let (program, results) = gpu.map(FLOATS, body, &inputs, &Options::default());
            assert!(program.plan().polyfills(feature), "`{body}` on {context}");
            let mut checked = 0;
            for (operands, result) in inputs.iter().flat_map(lanes).zip(results.concat()) {
                let [a, b, c, _] = operands.map(|bits| f64::from(f32::from_bits(bits)));
                let Some(expected) = reference(a, b, c).map(|value| value as f32) else { continue };
                let actual = f32::from_bits(result);
                let is_near = f64::from((actual - expected).abs()) <= tolerance * f64::from(expected.abs());
                assert!(
                    actual == expected
                        || expected.is_finite() && is_near
                        || actual.is_nan() && expected.is_nan(),
                    "`{body}` of {a:e}, {b:e}, {c:e} on {context} is {actual:e}, not {expected:e}"
                );
                checked += 1;
            }
            assert!(checked > 300, "`{body}` was checked on only {checked} values");
        }
    }
}

fn number(x: f64) -> Option<f64> {
    (!x.is_nan()).then_some(x)
}

fn small(x: f64) -> Option<f64> {
    (x.abs() < 1e6).then_some(x.trunc())
}

#[test]
fn rounding_and_classification() {
    check(
        Feature::CommonFunctions,
        &[
            ("o = trunc(a)", |a, _, _| number(a.trunc()), 0.0),
            ("o = roundEven(a)", |a, _, _| number(a.round_ties_even()), 0.0),
            ("o = vec4(round(a.x), round(a.yzw))", |a, _, _| number(a.round_ties_even()), 0.0),
            ("o = modf(a, b)", |a, _, _| if a.is_infinite() { Some(0.0) } else { number(a.fract()) }, 0.0),
            ("modf(a, o)", |a, _, _| number(a.trunc()), 0.0),
            ("o = vec4(isnan(a))", |a, _, _| Some(a.is_nan().into()), 0.0),
            ("o = vec4(isinf(a))", |a, _, _| Some(a.is_infinite().into()), 0.0),
            (
                "o = mix(a, b, lessThan(c, vec4(0.7)))",
                |a, b, c| Some(if number(c)? < 0.7 { b } else { a }),
                0.0,
            ),
        ],
    );
}

/// GLSL lets `exp` be off by 3 + 2|x| units in the last place, and `log` by 2^-21 near 1.
#[test]
fn hyperbolics() {
    check(
        Feature::CommonFunctions,
        &[
            ("o = sinh(a)", |a, _, _| number(a.sinh()), 2e-5),
            ("o = cosh(a)", |a, _, _| number(a.cosh()), 2e-5),
            ("o = tanh(a)", |a, _, _| number(a.tanh()), 5e-6),
            ("o = asinh(a)", |a, _, _| a.is_finite().then(|| a.asinh()), 5e-6),
            ("o = acosh(a)", |a, _, _| (a.is_finite() && a >= 1.0).then(|| a.acosh()), 5e-6),
            ("o = atanh(a)", |a, _, _| (a.abs() < 1.0).then(|| a.atanh()), 5e-6),
        ],
    );
}

#[test]
fn integer_choices() {
    check(
        Feature::CommonFunctions,
        &[
            ("o = vec4(abs(ivec4(a)))", |a, _, _| Some(small(a)?.abs()), 0.0),
            ("o = vec4(sign(ivec4(a)))", |a, _, _| Some(small(a)?.clamp(-1.0, 1.0)), 0.0),
            ("o = vec4(min(ivec4(a), ivec4(b)))", |a, b, _| Some(small(a)?.min(small(b)?)), 0.0),
            ("o = vec4(max(ivec4(a), 1))", |a, _, _| Some(small(a)?.max(1.0)), 0.0),
            ("o = vec4(clamp(ivec4(a), -1, 7))", |a, _, _| Some(small(a)?.clamp(-1.0, 7.0)), 0.0),
        ],
    );
    check(
        Feature::IntegerMix,
        &[
            (
                "o = vec4(mix(ivec4(a), ivec4(b), bvec4(c)))",
                |a, b, c| small(if number(c)? != 0.0 { b } else { a }),
                0.0,
            ),
            (
                "o = vec4(mix(bvec4(a), bvec4(b), bvec4(c)))",
                |a, b, c| Some((number(if number(c)? != 0.0 { b } else { a })? != 0.0).into()),
                0.0,
            ),
        ],
    );
}

fn sorted(a: f64, b: f64, c: f64) -> Option<[f64; 3]> {
    let mut values = [number(a)?, number(b)?, number(c)?];
    values.sort_by(f64::total_cmp);
    Some(values)
}

#[test]
fn three_operands() {
    check(
        Feature::TrinaryMinMax,
        &[
            ("o = min3(a, b, c)", |a, b, c| Some(sorted(a, b, c)?[0]), 0.0),
            ("o = mid3(a, b, c)", |a, b, c| Some(sorted(a, b, c)?[1]), 0.0),
            ("o = max3(a, b, c)", |a, b, c| Some(sorted(a, b, c)?[2]), 0.0),
        ],
    );
    let fma = |a: f64, b: f64, c: f64| ((a * b) as f32).is_normal().then(|| (a * b).abs() + c.abs());
    check(Feature::Fma, &[("o = fma(abs(a), abs(b), abs(c))", fma, 2e-7)]);
}

fn exponent(x: f64) -> Option<i32> {
    x.is_finite().then(|| if x == 0.0 { 0 } else { (x.abs().to_bits() >> 52) as i32 - 1022 })
}

#[test]
fn exponents() {
    let scaled = |a: f64, b: f64, _| {
        let result = a * 2f64.powi(small(b * 4.0)?.clamp(-900.0, 900.0) as i32);
        // A subnormal may be flushed.
        (a.is_finite() && !(result as f32).is_subnormal()).then_some(result)
    };
    check(
        Feature::Frexp,
        &[
            ("ivec4 e; o = frexp(a, e)", |a, _, _| Some(a * 2f64.powi(-exponent(a)?)), 0.0),
            ("ivec4 e; frexp(a, e); o = vec4(e)", |a, _, _| Some(exponent(a)?.into()), 0.0),
            ("o = ldexp(a, ivec4(b * 4.0))", scaled, 0.0),
        ],
    );
}

/// By the definition: the first column's elements times their cofactors.
fn determinant(m: &[Vec<f64>]) -> f64 {
    if m.is_empty() { 1.0 } else { (0..m.len()).map(|row| m[0][row] * cofactor(m, 0, row)).sum() }
}

fn cofactor(m: &[Vec<f64>], column: usize, row: usize) -> f64 {
    let mut minor = m.to_vec();
    minor.remove(column);
    minor.iter_mut().for_each(|column| _ = column.remove(row));
    determinant(&minor) * (-1f64).powi((column + row) as i32)
}

#[test]
fn matrices() {
    /// An expression of the matrix `m`, and its element at a column and a row.
    type Case = (Feature, &'static str, fn(&[Vec<f64>], usize, usize) -> f64);
    let cases: [Case; 4] = [
        (Feature::MatrixFunctions, "transpose(m)", |m, column, row| m[row][column]),
        (Feature::MatrixFunctions, "outerProduct(m[0], m[1])", |m, column, row| m[0][row] * m[1][column]),
        (Feature::Determinant, "(m * 0.0 + determinant(m))", |m, _, _| determinant(m)),
        (Feature::Inverse, "inverse(m)", |m, column, row| cofactor(m, row, column) / determinant(m)),
    ];
    // Small whole numbers, so that only the division rounds.
    let inputs = inputs(&[], |random| (random.i32(-9..10) as f32).to_bits());
    for context in ALL {
        let gpu = Gpu::open(context, &cases.map(|case| case.0));
        for (size, (feature, expression, reference)) in (2..5).flat_map(|size| cases.map(|case| (size, case)))
        {
            let body = format!(
                "mat{size} m = mat{size}(mat4(a, b, c, d)); o = mat4({expression})[int(mod(row + 0.5, {size}.0))]"
            );
            let (program, results) = gpu.map(FLOATS, &body, &inputs, &Options::default());
            assert!(program.plan().polyfills(feature));
            for (at, (input, result)) in inputs.iter().zip(results).enumerate() {
                let column =
                    |bits: &Texel| bits[..size].iter().map(|it| f32::from_bits(*it).into()).collect();
                let m: Vec<Vec<f64>> = input[..size].iter().map(column).collect();
                for (row, actual) in column(&result).into_iter().enumerate() {
                    let expected = reference(&m, at % size, row);
                    let is_right =
                        !expected.is_finite() || (actual - expected).abs() <= 4e-7 * expected.abs();
                    assert!(is_right, "{expression} of {m:?} on {context} has {actual}, not {expected}");
                }
            }
        }
    }
}

#[test]
fn arguments_are_evaluated_once_and_in_order() {
    let source = "uniform float zero; out vec4 o;
        void main() {
            float n = zero, parts[2];
            int i = int(zero);
            parts[0] = parts[1] = 0.0;
            vec2 sum = fma(vec2(++n), vec2(n += 2.0), vec2(n *= 2.0));
            modf(n + 1.5, parts[i++]);
            o = vec4(sum.y, n, parts[0], i);
        }";
    for context in ALL {
        let gpu = Gpu::open(context, &[Feature::CommonFunctions]);
        assert_eq!(gpu.pixel(&gpu.link(source, &Options::default())), Ok([9.0, 6.0, 7.0, 1.0]), "{context}");
    }
}
