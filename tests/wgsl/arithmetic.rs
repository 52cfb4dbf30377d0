//! Operators and built-in functions against references written from the WGSL specification.

use crate::gpu::{CONTEXTS, Gpu, Job};
use glfit::{Feature, Polyfill, Rung};
use std::array::from_fn;

const EDGES: [u32; 14] =
    [0, 1, 2, 7, 31, 32, 33, 0x80, 0xffff, 0x7fff_ffff, 0x8000_0000, 0x8000_0001, -7i32 as u32, u32::MAX];

/// Every pair of `edges`, and some seeded pairs.
fn pairs(edges: &[u32], random: impl Fn(&mut fastrand::Rng) -> u32) -> Vec<[u32; 2]> {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut pairs: Vec<_> = edges.iter().flat_map(|&a| edges.iter().map(move |&b| [a, b])).collect();
    pairs.resize_with(256, || [random(&mut rng), random(&mut rng)]);
    pairs
}

fn integers() -> Vec<[u32; 2]> {
    pairs(&EDGES, |rng| rng.u32(..) >> rng.u32(..32))
}

type Case<'a> = (&'a str, &'a dyn Fn(u32, u32) -> u32);

/// Checks expressions of `a` and `b`, which are `ty`, first as scalars and then as vectors. In an
/// expression, `I`, `U` and `F` are the three types of the same shape.
fn check(ty: &str, inputs: &[[u32; 2]], cases: &[Case]) {
    let body = |shape: &str| -> String {
        let spell = |name| if shape.is_empty() { format!("{name}32") } else { format!("{shape}{name}") };
        let typed = |text: &str| {
            ["I", "U", "F"].iter().fold(text.to_owned(), |text, t| {
                text.replace(&format!("{t}("), &format!("{}(", spell(t.to_lowercase())))
            })
        };
        let first = if shape.is_empty() { "" } else { ".y" };
        let arms = cases
            .iter()
            .zip(0..)
            .map(|((text, _), row)| format!("case {row}: {{ return u32(({}){first}); }}\n", typed(text)));
        let ty = spell(ty[..1].to_owned());
        format!(
            "(row: i32, a: {ty}, b: {ty}) -> u32 {{ switch row {{\n{}default: {{ return 0; }} }} }}",
            arms.collect::<String>()
        )
    };
    let wgsl = format!(
        "enable f16;
        @group(0) @binding(0) var<uniform> inputs: array<vec4<{ty}>, 256>;
        fn scalar{}
        fn vector{}
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u {{
            let input = inputs[i32(at.x)];
            return vec4u(scalar(input_row(at), input.x, input.y), vector(input_row(at), input.yxz, input.xyz), 0, 0);
        }}
        fn input_row(at: vec4f) -> i32 {{ return i32(at.y); }}",
        body(""),
        body("vec3"),
    );
    let job =
        Job::new(&wgsl).data(inputs.iter().flat_map(|&[a, b]| [a, b, 1, 1])).size(256, cases.len() as i32);
    for context in CONTEXTS {
        let pixels = Gpu::open(context).draw(&job).unwrap().pixels;
        for ((text, reference), row) in cases.iter().zip(pixels.chunks(256)) {
            for (&[a, b], pixel) in inputs.iter().zip(row) {
                assert_eq!(pixel[..2], [reference(a, b); 2], "{text} of {a:#x} and {b:#x} on {context}");
            }
        }
    }
}

#[test]
fn unsigned_operators() {
    check(
        "u32",
        &integers(),
        &[
            ("a / b", &|a, b| a.checked_div(b).unwrap_or(a)),
            ("a % b", &|a, b| a.checked_rem(b).unwrap_or(0)),
            ("a / 7", &|a, _| a / 7),
            ("9 % b", &|_, b| 9u32.checked_rem(b).unwrap_or(0)),
            ("a << b", &|a, b| a.wrapping_shl(b)),
            ("a >> b", &|a, b| a.wrapping_shr(b)),
            ("abs(a)", &|a, _| a),
            ("clamp(a, b, U(9))", &|a, b| a.max(b).min(9)),
            ("U((a < b) | (a == b) & (a > U(1)))", &|a, b| u32::from(a < b || a == b && a > 1)),
        ],
    );
}

#[test]
fn signed_operators() {
    let signed = |f: fn(i32, i32) -> i32| move |a: u32, b: u32| f(a as i32, b as i32) as u32;
    check(
        "i32",
        &integers(),
        &[
            ("a / b", &signed(|a, b| a.checked_div(b).unwrap_or(a))),
            ("a % b", &signed(|a, b| a.checked_rem(b).unwrap_or(0))),
            ("a / -1", &signed(|a, _| a.wrapping_neg())),
            ("a % -3", &signed(|a, _| a % -3)),
            ("(-2147483647 - 1) / b", &signed(|_, b| i32::MIN.checked_div(b).unwrap_or(i32::MIN))),
            ("a << U(b)", &signed(|a, b| a.wrapping_shl(b as u32))),
            ("a >> U(b)", &signed(|a, b| a.wrapping_shr(b as u32))),
            ("abs(a)", &signed(|a, _| a.wrapping_abs())),
        ],
    );
}

#[test]
fn floats_saturate_as_they_become_integers() {
    let edges = [
        0.0,
        -0.5,
        0.99,
        -1.0,
        -1.5,
        2147483520.0,
        2147483648.0,
        -2147483648.0,
        -3e9,
        4294967040.0,
        5e9,
        1e38f32,
    ];
    let inputs = pairs(&edges.map(f32::to_bits), |rng| ((rng.f32() - 0.5) * 1e10).to_bits());
    // The ends of each range are the nearest integers that are also floats.
    check(
        "f32",
        &inputs,
        &[
            ("I(a)", &|a, _| (f32::from_bits(a) as i32).min(2147483520) as u32),
            ("U(a)", &|a, _| (f32::from_bits(a) as u32).min(4294967040)),
        ],
    );
}

#[test]
fn float_remainder_truncates_and_smoothstep_takes_either_order() {
    let inputs = pairs(&[], |rng| (rng.i32(1..64) as f32 * [-0.25, 0.25][rng.usize(..2)]).to_bits());
    let step = |from: f32, to: f32, x: u32| {
        let t = ((f32::from_bits(x) - from) / (to - from)).clamp(0.0, 1.0);
        (t * t * (3.0 - 2.0 * t) * 1024.0) as u32
    };
    check(
        "f32",
        &inputs,
        &[
            ("I(4 * (a % -4))", &|a, _| (4.0 * (f32::from_bits(a) % -4.0)) as i32 as u32),
            ("U(1024 * smoothstep(F(8), F(-8), a))", &|a, _| step(8.0, -8.0, a)),
            ("U(1024 * smoothstep(F(-8), F(8), a))", &|a, _| step(-8.0, 8.0, a)),
        ],
    );
}

#[test]
fn bit_functions() {
    let field = |offset: u32, count: u32| (offset.min(32), count.min(32 - offset.min(32)));
    let mask = |count: u32| u32::MAX.checked_shr(32 - count).unwrap_or(0);
    let highest = |a: u32| a.checked_ilog2().unwrap_or(u32::MAX);
    check(
        "u32",
        &integers(),
        &[
            ("countLeadingZeros(a)", &|a, _| a.leading_zeros()),
            ("countLeadingZeros(I(a))", &|a, _| a.leading_zeros()),
            ("countTrailingZeros(I(a))", &|a, _| a.trailing_zeros()),
            ("countOneBits(a)", &|a, _| a.count_ones()),
            ("reverseBits(a)", &|a, _| a.reverse_bits()),
            ("firstLeadingBit(a)", &|a, _| highest(a)),
            ("firstLeadingBit(I(a))", &|a, _| highest(if (a as i32) < 0 { !a } else { a })),
            ("extractBits(a, 20, u32(row) + 5)", &|a, _| a >> 20 & mask(field(20, 12).1)),
            ("insertBits(a, b, u32(row) + 20, u32(row))", &|a, b| a & 0x0fff_ffff | b << 28),
        ],
    );
}

#[test]
fn packed_bytes_bind_tighter_than_operators() {
    let wgsl = "@group(0) @binding(0) var<uniform> v: vec4u;
        @fragment fn main() -> @location(0) vec4u {
            return vec4u(pack4xU8(v) & 0xff0000, pack4xU8Clamp(v) >> 8, 2 * pack4xU8(v), pack4xI8Clamp(-vec4i(v)) & 0xff00);
        }";
    Job::new(wgsl).data([5, 0x106, 7, 8]).draws(&[[0x07_0000, 0x08_07ff, 0x100e_0c0a, 0x8000]]);
}

#[test]
fn a_conversion_to_f16_rounds_and_bitcasts_pair_halves() {
    let wgsl = "enable f16;
        @group(0) @binding(0) var<uniform> v: vec4f;
        @fragment fn main() -> @location(0) vec4u {
            let halves = vec4h(v);
            let back = bitcast<vec2h>(bitcast<vec2u>(halves).y);
            return vec4u(u32(halves.x), bitcast<u32>(halves.yz), u32(back.y * 2h), u32(modf(halves.w).fract * 4));
        }";
    Job::new(wgsl).data([2049.25f32, 1.0, -2.0, 6.5].map(f32::to_bits)).draws(&[[2050, 0xc000_3c00, 13, 2]]);
    let plan = crate::translate(wgsl, "gl4.5").unwrap().plan;
    assert_eq!(plan.rung(Feature::Float16), Some(Rung::Polyfill(Polyfill::WideFloats)));
}

#[test]
fn a_constant_divisor_or_shift_costs_nothing() {
    let glsl = |expression: &str| {
        let wgsl = format!(
            "@fragment fn main(@location(0) @interpolate(flat) a: i32) -> @location(0) i32 {{ return {expression}; }}"
        );
        crate::translate(&wgsl, "gl4.5").unwrap().shaders.remove(0).text
    };
    let [plain, guarded] = from_fn(|i| glsl(["(a / 3) << 2", "(3 / a) << u32(a)"][i]));
    assert!(!plain.contains("==") && !plain.contains('&'), "{plain}");
    assert!(guarded.contains("==") && guarded.contains('&'), "{guarded}");
}

#[test]
fn integers_of_64_bits() {
    let wgsl = "@group(0) @binding(0) var<uniform> given: vec4<i64>;
        fn halves(x: u64) -> vec2u { return vec2u(u32(x), u32(x >> 32)); }
        @fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4u {
            let a = given.x;
            let b = given.y;
            if at.x < 1 { return vec4u(halves(u64(a * b)), halves(u64(a / b))); }
            if at.x < 2 { return vec4u(halves(u64(a / given.z)), halves(u64(a % b))); }
            return vec4u(halves(u64(a) << u32(given.w)), halves(max(u64(b), 5000000000lu) + u64(i64(-at.x))));
        }";
    let [a, b] = [0x1234_5678_9abc_def0_i64, -0x1_0000_0007];
    let halves = |x: i64| [x as u32, (x >> 32) as u32];
    let job = Job::new(wgsl).size(3, 1).data([a, b, 0, 64 + 36].into_iter().flat_map(halves));
    let expected = [a.wrapping_mul(b), a / b, a, a % b, a << 36, b - 2].map(halves);
    for context in ["gl4.5", "gles3.0-bare"] {
        assert_eq!(
            Gpu::open(context).draw(&job).unwrap().pixels.as_flattened(),
            expected.as_flattened(),
            "{context}"
        );
    }
}
