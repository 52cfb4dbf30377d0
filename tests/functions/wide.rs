//! Doubles and 64-bit integers as pairs of words give the processor's results, bit for bit.

use crate::gpu::{Gpu, WORDS};
use fastrand::Rng;
use glfit::{Feature, Options, Polyfill, Rung};

/// A GLSL expression of `x` and `y`, and its bits; or `None` where GLSL leaves it undefined.
type Case<T> = (&'static str, fn(T, T) -> Option<u64>);

const CONTEXTS: [&str; 2] = ["gles3.0-bare", "gl3.3-bare"];
const RANDOM_PAIRS: usize = 3000;

/// Any NaN stands for all of them.
fn bits(value: f64) -> Option<u64> {
    Some(if value.is_nan() { f64::NAN } else { value }.to_bits())
}

/// Runs each case on each pair, and compares. `ty` is the GLSL type whose bits the pairs are.
fn check<T: std::fmt::Debug>(ty: &str, cases: &[Case<T>], pairs: &[[u64; 2]], from_bits: fn(u64) -> T) {
    let read = if ty == "double" { "packDouble2x32" } else { "packUint2x32" };
    let arms = cases.iter().enumerate().map(|(case, (text, _))| match text.strip_prefix("double ") {
        Some(text) => format!("case {case}u: o.xy = unpackDouble2x32({text}); o.z = 1u; break;\n"),
        None => format!("case {case}u: o.xy = unpackUint2x32(uint64_t({text})); break;\n"),
    });
    let body = format!(
        "{ty} x = {ty}({read}(a.xy)), y = {ty}({read}(a.zw)), whole; int e; o = uvec4(0); switch (b.x) {{ {} }}",
        String::from_iter(arms)
    );
    let runs = Vec::from_iter((0..cases.len()).flat_map(|case| pairs.iter().map(move |pair| (case, *pair))));
    let inputs = Vec::from_iter(
        runs.iter().map(|(case, pair)| [bytemuck::cast(*pair), [*case as u32; 4], [0; 4], [0; 4]]),
    );
    for context in CONTEXTS {
        let (program, results) = Gpu::open(context, &[]).map(WORDS, &body, &inputs, &Options::default());
        assert_eq!(program.plan().rung(Feature::Int64), Some(Rung::Polyfill(Polyfill::WordPairs)));
        for (&(case, [x, y]), [low, high, is_double, _]) in runs.iter().zip(results) {
            let (text, expected) = (cases[case].0, cases[case].1(from_bits(x), from_bits(y)));
            let result = u64::from(high) << 32 | u64::from(low);
            let result = if is_double == 1 { bits(f64::from_bits(result)) } else { Some(result) };
            assert!(
                expected.is_none() || result == expected,
                "{text} on {context}, of {:?} and {:?} ({x:#x}, {y:#x}): {result:x?} is not {expected:x?}",
                from_bits(x),
                from_bits(y)
            );
        }
    }
}

/// Every pair of `edges`, and then seeded ones.
fn pairs(edges: &[u64], random: impl Fn(&mut Rng) -> [u64; 2]) -> Vec<[u64; 2]> {
    let mut generator = Rng::with_seed(17);
    let seeded = std::iter::repeat_with(|| random(&mut generator)).take(RANDOM_PAIRS);
    edges.iter().flat_map(|x| edges.iter().map(|y| [*x, *y])).chain(seeded).collect()
}

/// Random bits, which often end in a run of zeros or of ones, as ties and long carries need.
fn digits(random: &mut Rng) -> u64 {
    let run = u64::MAX >> random.u32(..64);
    [random.u64(..), random.u64(..) & !run, random.u64(..) | run][random.usize(..3)]
}

fn double_pairs() -> Vec<[u64; 2]> {
    let (least, normal, two) = (f64::from_bits(1), f64::MIN_POSITIVE, |power| 2.0_f64.powi(power));
    let (float_max, float_least) = (f64::from(f32::MAX), f64::from(f32::from_bits(1)));
    let magnitudes = [
        [0.0, least, 3.0 * least, normal.next_down(), normal, two(-537), two(-53), float_least / 2.0],
        [
            0.5_f64.next_down(),
            0.5,
            1.0_f64.next_down(),
            1.0,
            1.0_f64.next_up(),
            1.5,
            2.5,
            4.0_f64.next_down(),
        ],
        [
            two(31) - 0.5,
            two(52) - 0.5,
            two(53),
            two(63),
            float_max + two(103),
            f64::MAX,
            f64::INFINITY,
            f64::NAN,
        ],
    ];
    let edges =
        Vec::from_iter(magnitudes.as_flattened().iter().flat_map(|it| [it.to_bits(), (-it).to_bits()]));
    pairs(&edges, |random| {
        let first = [random.i64(0..2047), random.i64(1010..1090), random.i64(0..60)][random.usize(..3)];
        // The second is near the first for sums, or gives a product or a quotient near the ends of the range.
        let near = [first, first, 1023, 1023 - first, 3069 - first, first + 1023][random.usize(..6)];
        let second = (near + random.i64(-60..60) / [1, 30][random.usize(..2)]).clamp(0, 2046);
        [first, second].map(|field| digits(random) & !(0x7ff << 52) | (field as u64) << 52)
    })
}

#[test]
fn doubles_are_rounded_correctly() {
    let cases: &[Case<f64>] = &[
        ("double x + y", |x, y| bits(x + y)),
        ("double x - y", |x, y| bits(x - y)),
        ("double x * y", |x, y| bits(x * y)),
        ("double x / y", |x, y| bits(x / y)),
        ("double sqrt(x)", |x, _| bits(x.sqrt())),
        ("double sqrt(x * x)", |x, _| bits((x * x).sqrt())),
        ("double x * y / y", |x, y| bits(x * y / y)),
        ("double -abs(x)", |x, _| bits(-x.abs())),
        ("double trunc(x)", |x, _| bits(x.trunc())),
        ("double floor(x)", |x, _| bits(x.floor())),
        ("double ceil(x)", |x, _| bits(x.ceil())),
        ("double roundEven(x)", |x, _| bits(x.round_ties_even())),
        ("double sign(x)", |x, _| bits(f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)))),
        ("double modf(x, whole)", |x, _| bits(if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x))),
        ("double ldexp(frexp(x, e), e)", |x, _| bits(x)),
        ("double ldexp(x, int(a.z & 0x7ffu) - 1074)", |x, y| {
            let power = (y.to_bits() & 0x7ff) as i32 - 1074;
            bits(
                x * f64::from_bits(if power < -1022 {
                    1 << (power + 1074)
                } else {
                    ((power + 1023) as u64) << 52
                }),
            )
        }),
        ("(whole = abs(frexp(x, e))) >= 0.5 && whole < 1.0", |x, _| {
            x.is_finite().then_some((x != 0.0).into())
        }),
        ("x < y", |x, y| Some((x < y).into())),
        ("x >= y", |x, y| Some((x >= y).into())),
        ("x != y", |x, y| Some((x != y).into())),
        ("dvec2(x, 1) == dvec2(y, 1)", |x, y| Some((x == y).into())),
        ("int(isnan(x)) + 2 * int(isinf(x)) + 4 * int(bool(x))", |x, _| {
            Some(u64::from(x.is_nan()) + 2 * u64::from(x.is_infinite()) + 4 * u64::from(x != 0.0))
        }),
        ("floatBitsToUint(float(x))", |x, _| (!x.is_nan()).then(|| (x as f32).to_bits().into())),
        ("double double(float(x))", |x, _| bits((x as f32).into())),
        ("double double(uintBitsToFloat(a.x))", |x, _| bits(f32::from_bits(x.to_bits() as u32).into())),
        ("double double(int(a.x))", |x, _| bits((x.to_bits() as i32).into())),
        ("double double(a.y)", |x, _| bits(((x.to_bits() >> 32) as u32).into())),
        ("int(x)", |x, _| (x.abs() < 2147483648.0).then_some(x as i64 as u64)),
        ("uint(x)", |x, _| (0.0..4294967296.0).contains(&x).then_some(x as u64)),
        ("int64_t(x)", |x, _| (i64::MIN as f64..i64::MAX as f64).contains(&x).then_some(x as i64 as u64)),
        ("uint64_t(x)", |x, _| (0.0..u64::MAX as f64).contains(&x).then_some(x as u64)),
    ];
    check("double", cases, &double_pairs(), f64::from_bits);
}

fn integer_pairs() -> Vec<[u64; 2]> {
    let powers = [0, 1, 24, 31, 32, 53, 63].map(|power| 1_u64 << power);
    let edges = powers.into_iter().flat_map(|it| [it - 1, it, it + 1]).flat_map(|it| [it, it.wrapping_neg()]);
    pairs(&Vec::from_iter(edges), |random| {
        let [x, y] = [(); 2].map(|()| match random.bool() {
            true => digits(random) >> random.u32(..64),
            false => (digits(random) as i64 >> random.u32(..64)) as u64,
        });
        // Division is hardest next to a multiple.
        let multiple = (x - x.checked_rem(y).unwrap_or(0)).wrapping_sub(random.u64(..2));
        [if random.bool() { x } else { multiple }, y]
    })
}

#[test]
fn signed_integers_are_exact() {
    let cases: &[Case<i64>] = &[
        ("x + y", |x, y| Some(x.wrapping_add(y) as u64)),
        ("-x - y", |x, y| Some(x.wrapping_neg().wrapping_sub(y) as u64)),
        ("x * y", |x, y| Some(x.wrapping_mul(y) as u64)),
        ("x / y", |x, y| Some(x.checked_div(y)? as u64)),
        ("x % y", |x, y| Some(x.checked_rem(y)? as u64)),
        ("x >> (y & 63l)", |x, y| Some((x >> (y & 63)) as u64)),
        ("abs(x) ^ sign(y)", |x, y| Some((x.wrapping_abs() ^ y.signum()) as u64)),
        ("min(x, y)", |x, y| Some(x.min(y) as u64)),
        ("x <= y", |x, y| Some((x <= y).into())),
        ("int(x)", |x, _| Some(x as i32 as u64)),
        ("floatBitsToUint(float(x))", |x, _| Some((x as f32).to_bits().into())),
        ("int64_t(float(x >> 1))", |x, _| Some((x >> 1) as f32 as i64 as u64)),
        ("double double(x)", |x, _| bits(x as f64)),
    ];
    check("int64_t", cases, &integer_pairs(), |bits| bits as i64);
}

#[test]
fn unsigned_integers_are_exact() {
    let cases: &[Case<u64>] = &[
        ("x / y", |x, y| x.checked_div(y)),
        ("x % y", |x, y| x.checked_rem(y)),
        ("x << (a.z & 63u)", |x, y| Some(x << (y & 63))),
        ("x >> (y & 63ul)", |x, y| Some(x >> (y & 63))),
        ("~x | y", |x, y| Some(!x | y)),
        ("x > y", |x, y| Some((x > y).into())),
        ("uint64_t(uint(x)) + uint64_t(bool(y))", |x, y| Some(u64::from(x as u32) + u64::from(y != 0))),
        ("floatBitsToUint(float(x))", |x, _| Some((x as f32).to_bits().into())),
        ("double double(x)", |x, _| bits(x as f64)),
    ];
    check("uint64_t", cases, &integer_pairs(), |bits| bits);
}
