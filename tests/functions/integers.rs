//! The functions of bits, against the CPU.

use crate::gpu::*;
use glfit::{Feature, Options};
use half::f16;

/// A statement that sets `o`, and its value for `a` to `d`.
type Case = (&'static str, fn(&[Texel; 4]) -> Texel);

const EDGES: [u32; 10] = [0, 1, 16, 31, 32, 0xffff, 0x1_0000, 0x7fff_ffff, 0x8000_0000, u32::MAX];

fn check(features: &[Feature], inputs: &[[Texel; 4]], cases: &[Case]) {
    for context in MODERN {
        let gpu = Gpu::open(context, features);
        for (body, reference) in cases {
            let (program, results) = gpu.map(WORDS, body, inputs, &Options::default());
            assert!(features.iter().any(|feature| program.plan().polyfills(*feature)));
            for (input, result) in inputs.iter().zip(results) {
                assert_eq!(result, reference(input), "`{body}` of {input:x?} on {context}");
            }
        }
    }
}

fn words() -> Vec<[Texel; 4]> {
    inputs(&EDGES, |random| (random.i32(..) >> random.u32(0..8).pow(2).min(31)) as u32)
}

fn each(input: &[Texel; 4], function: impl Fn(u32, u32) -> u32) -> Texel {
    lanes(input).map(|[a, b, ..]| function(a, b))
}

fn highest(x: u32) -> u32 {
    x.checked_ilog2().unwrap_or(u32::MAX)
}

#[test]
fn counting_bits() {
    check(
        &[Feature::IntegerFunctions],
        &words(),
        &[
            ("o = bitfieldReverse(a)", |it| it[0].map(u32::reverse_bits)),
            ("o = bitfieldReverse(ivec4(a))", |it| it[0].map(u32::reverse_bits)),
            ("o = bitCount(ivec4(a))", |it| it[0].map(u32::count_ones)),
            ("o = findLSB(ivec4(a))", |it| it[0].map(|a| highest(a & a.wrapping_neg()))),
            ("o = findMSB(a)", |it| it[0].map(highest)),
            ("o = findMSB(ivec4(a))", |it| it[0].map(|a| highest(if (a as i32) < 0 { !a } else { a }))),
        ],
    );
}

#[test]
fn carries_and_products() {
    check(
        &[Feature::IntegerFunctions],
        &words(),
        &[
            ("o = uaddCarry(a, b, a)", |it| each(it, u32::wrapping_add)),
            ("uaddCarry(a, b, o)", |it| each(it, |a, b| a.overflowing_add(b).1.into())),
            ("o = usubBorrow(a, b, b)", |it| each(it, u32::wrapping_sub)),
            ("usubBorrow(a, b, o)", |it| each(it, |a, b| (a < b).into())),
            ("umulExtended(a, b, o, a)", |it| each(it, |a, b| ((u64::from(a) * u64::from(b)) >> 32) as u32)),
            ("umulExtended(a, b, a, o)", |it| each(it, u32::wrapping_mul)),
            ("ivec4 h, l; imulExtended(ivec4(a), ivec4(b), h, l); o = h", |it| {
                each(it, |a, b| ((i64::from(a as i32) * i64::from(b as i32)) >> 32) as u32)
            }),
            ("ivec4 h, l; imulExtended(ivec4(a), ivec4(b), h, l); o = l", |it| each(it, u32::wrapping_mul)),
        ],
    );
}

/// Every offset with every width that fits, 0 and 32 among them.
#[test]
fn bit_fields() {
    let fields = (0..=32).flat_map(|offset| (0..=32 - offset).map(move |bits| [offset, bits, 0, 0]));
    let inputs: Vec<_> =
        words().iter().rev().cycle().zip(fields).map(|(it, field)| [it[0], it[1], field, it[3]]).collect();
    fn mask([offset, bits, ..]: Texel) -> u64 {
        ((1 << bits) - 1) << offset
    }
    fn extract(a: u32, field: Texel) -> u64 {
        (u64::from(a) & mask(field)) >> field[0]
    }
    fn insert(it: &[Texel; 4]) -> Texel {
        each(it, |a, b| (u64::from(a) & !mask(it[2]) | u64::from(b) << it[2][0] & mask(it[2])) as u32)
    }
    check(
        &[Feature::IntegerFunctions],
        &inputs,
        &[
            ("o = bitfieldExtract(a, int(c.x), int(c.y))", |it| it[0].map(|a| extract(a, it[2]) as u32)),
            ("o = bitfieldExtract(ivec4(a), int(c.x), int(c.y))", |it| {
                let sign = 1 << it[2][1] >> 1;
                it[0].map(|a| (extract(a, it[2]) ^ sign).wrapping_sub(sign) as u32)
            }),
            ("o = bitfieldInsert(a, b, int(c.x), int(c.y))", insert),
            ("o = bitfieldInsert(ivec4(a), ivec4(b), int(c.x), int(c.y))", insert),
        ],
    );
}

/// Floats that aren't subnormal or NaN: the edges of halves and of norms, and any others.
fn floats() -> Vec<[Texel; 4]> {
    let edges = [
        0.0,
        -0.0,
        1.0,
        -1.0,
        0.5,
        65504.0,
        65519.996,
        65520.0,
        1.0 + 2f32.powi(-11),
        1.0 + 3.0 * 2f32.powi(-11),
        2f32.powi(-25),
        6.1e-5,
        f32::MIN_POSITIVE,
        f32::MAX,
        f32::NEG_INFINITY,
    ];
    inputs(&edges.map(f32::to_bits), |random| {
        let exponent = [random.u32(124..128), random.u32(100..145), random.u32(1..255)][random.usize(..3)];
        random.u32(..) & 0x807f_ffff | exponent << 23
    })
}

/// Scaling by 1, which the compiler can't know, keeps it from cancelling one cast against the other.
#[test]
fn bit_casts() {
    check(
        &[Feature::BitCasts],
        &floats(),
        &[
            ("o = floatBitsToUint(uintBitsToFloat(a) * min(row + 1.0, 1.0))", |it| it[0]),
            ("o = floatBitsToInt(vec4(ivec4(a) >> 8))", |it| {
                it[0].map(|a| ((a as i32 >> 8) as f32).to_bits())
            }),
            ("o = ivec4(clamp(intBitsToFloat(ivec4(a)), -100.0, 100.0) * 16777216.0)", |it| {
                it[0].map(|a| (f32::from_bits(a).clamp(-100.0, 100.0) * 16777216.0) as i32 as u32)
            }),
            ("o = uvec4(isnan(uintBitsToFloat(a | 0x7f800000u)))", |it| it[0].map(|a| (a << 9 != 0).into())),
        ],
    );
}

const PACKING: [Feature; 3] = [Feature::PackUnorm2x16, Feature::Pack2x16, Feature::Pack4x8];

fn pack(floats: &[u32], field: impl Fn(f32) -> i32) -> u32 {
    let bits = 32 / floats.len();
    let fields = floats.iter().map(|it| field(f32::from_bits(*it)) as u32 & ((1 << bits) - 1));
    fields.rev().fold(0, |word, field| word << bits | field)
}

fn norm(low: f32, scale: f32) -> impl Fn(f32) -> i32 {
    move |x| (x.clamp(low, 1.0) * scale).round_ties_even() as i32
}

#[test]
fn packing() {
    check(
        &PACKING,
        &floats(),
        &[
            (
                "vec4 v = uintBitsToFloat(a);
            o = uvec4(packUnorm2x16(v.xy), packSnorm2x16(v.zw), packUnorm4x8(v), packSnorm4x8(v))",
                |[a, ..]| {
                    let (first, last) =
                        (pack(&a[..2], norm(0.0, 65535.0)), pack(&a[2..], norm(-1.0, 32767.0)));
                    [first, last, pack(a, norm(0.0, 255.0)), pack(a, norm(-1.0, 127.0))]
                },
            ),
            (
                "vec4 v = uintBitsToFloat(a); o = uvec2(packHalf2x16(v.xy), packHalf2x16(v.zw)).xyxy",
                |[a, ..]| [0, 2, 0, 2].map(|at| pack(&a[at..at + 2], |x| f16::from_f32(x).to_bits().into())),
            ),
        ],
    );
}

/// A division may be a little off, so the norms are compared in 16ths of their step.
#[test]
fn unpacking() {
    let mut inputs = words();
    inputs.extend([0x8000_8080, 0x03ff_0400, 0x7bff_7c00, 0xfc00_7e01].map(|word| [[word; 4]; 4]));
    check(
        &PACKING,
        &inputs,
        &[
            ("o = ivec4(round(unpackUnorm4x8(a.x) * 255.0 * 16.0))", |it| {
                it[0][0].to_le_bytes().map(|x| u32::from(x) * 16)
            }),
            ("o = ivec4(round(unpackSnorm4x8(a.x) * 127.0 * 16.0))", |it| {
                it[0][0].to_le_bytes().map(|x| (i32::from(x as i8).max(-127) * 16) as u32)
            }),
            (
                "o = ivec4(round(vec4(unpackUnorm2x16(a.x) * 65535.0, unpackSnorm2x16(a.y) * 32767.0) * 16.0))",
                |[a, ..]| {
                    let signed = |x: u32| i32::from(x as i16).max(-32767) as u32;
                    [a[0] & 0xffff, a[0] >> 16, signed(a[1]), signed(a[1] >> 16)].map(|x| x.wrapping_mul(16))
                },
            ),
            (
                "vec4 v = vec4(unpackHalf2x16(a.x), unpackHalf2x16(a.y)); o = mix(floatBitsToUint(v), uvec4(1), isnan(v))",
                |[a, ..]| {
                    let halves = [a[0], a[0] >> 16, a[1], a[1] >> 16].map(|x| f16::from_bits(x as u16));
                    halves.map(|half| if half.is_nan() { 1 } else { half.to_f32().to_bits() })
                },
            ),
        ],
    );
}
