//! Operators and built-in functions, on every type.

use crate::device::{Device, Job, random_words};

const INVOCATIONS: usize = 64;

/// Runs each of `expressions`, which a `ty` is made of, on both sides, and lists those with a word for which `agree` fails.
///
/// They may use the random `u` and `w`; `i` and `j`, which are those as `int`s; `x`, `y` and `z` in [-4, 4); `p` in (0, 4];
/// and the doubles and 64-bit integers `d`, `e`, `l`, `m`, `q` and `r`.
fn compare(ty: &str, expressions: &[&str], agree: impl Fn(u32, u32) -> bool) {
    let stores = String::from_iter(
        expressions
            .iter()
            .enumerate()
            .map(|(at, expression)| format!("results[{at} * {INVOCATIONS} + id] = {ty}({expression});\n")),
    );
    let source = format!(
        "#version 450
        #extension GL_ARB_gpu_shader_int64 : require
        layout(local_size_x = {INVOCATIONS}) in;
        layout(std430, binding = 0) readonly buffer Given {{ uvec4 given[]; }};
        layout(std430, binding = 1) writeonly buffer Results {{ {ty} results[]; }};
        uvec4 bits(double a, double b) {{ return uvec4(unpackDouble2x32(a), unpackDouble2x32(b)); }}
        uvec4 bits(dvec2 a) {{ return bits(a.x, a.y); }}
        uvec4 bits(uint64_t a, uint64_t b) {{ return uvec4(unpackUint2x32(a), unpackUint2x32(b)); }}
        uvec4 bits(int64_t a, int64_t b) {{ return bits(uint64_t(a), uint64_t(b)); }}
        uvec4 bits(vec4 a) {{ return floatBitsToUint(a); }}
        void main() {{
            uint id = gl_LocalInvocationIndex;
            uvec4 u = given[id], w = given[id + {INVOCATIONS}] >> (given[id] & 31u), t, s;
            ivec4 i = ivec4(u), j = ivec4(w), n;
            vec4 x = vec4(i >> 20) / 512.0, y = vec4(i << 12 >> 20) / 512.0, z = vec4(i << 24 >> 24) / 32.0;
            vec4 p = vec4(u >> 22) / 256.0 + 1.0 / 256.0, o;
            mat4 square = mat4(x, y, z, p) + mat4(17.0);
            uint64_t q = packUint2x32(u.xy), r = packUint2x32(w.zw) >> (u.z & 31u) | 1ul;
            int64_t l = int64_t(q), m = int64_t(r >> 1 | 1ul) * (i.w < 0 ? -1l : 1l);
            double d = double(i.x) / 1024.0, e = double(j.y | 1) / 64.0, f;
            {stores}
        }}"
    );
    let job =
        Job::new(source, 1, [random_words(7, 8 * INVOCATIONS), vec![0; 4 * INVOCATIONS * expressions.len()]]);
    let [ours, theirs] = [Device::cpu(), Device::native()].map(|device| device.run(&job).remove(1));
    let rows = expressions.iter().zip(ours.chunks(4 * INVOCATIONS).zip(theirs.chunks(4 * INVOCATIONS)));
    let failures = Vec::from_iter(rows.filter_map(|(expression, (ours, theirs))| {
        let (at, (a, b)) = ours.iter().zip(theirs).enumerate().find(|(_, (a, b))| !agree(**a, **b))?;
        Some(format!(
            "{expression}: word {at} is {a:#x} ({}), and not {b:#x} ({})",
            f32::from_bits(*a),
            f32::from_bits(*b)
        ))
    }));
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn integers_are_exact() {
    let expressions = [
        "u / (w | 1u)",
        "u % (w | 1u)",
        "i / (j >> 8 | 1)",
        "(i & 0xffffff) % (j & 0xfff | 1)",
        "u / 8u + u % 16u",
        "i / 4",
        "i >> (w & 31u)",
        "abs(i)",
        "sign(j)",
        "clamp(i, -5, 1 << 30)",
        "min(u, w.x)",
        "mix(u, w, lessThan(i, j))",
        "bitCount(u)",
        "findLSB(w)",
        "findMSB(w)",
        "findMSB(i >> (u & 31u))",
        "bitfieldReverse(u)",
        "bitfieldExtract(u, i.x & 15, int(w.y % 17u))",
        "bitfieldExtract(i, i.x & 15, int(w.y % 17u))",
        "bitfieldExtract(i, 0, 32)",
        "bitfieldInsert(u, w, i.x & 15, int(w.y % 17u))",
        "bitfieldInsert(i, j, 0, 32)",
        "(s = uaddCarry(u, w, t), s ^ t)",
        "(s = usubBorrow(w, u, t), s ^ t)",
        "(umulExtended(u, w, s, t), s ^ t * 3u)",
        "(imulExtended(i, j, n, j), n ^ j * 3)",
        "not(greaterThanEqual(u, w))",
        "all(bvec4(w)), any(equal(u, w)), u != w, bool(x.x)",
        "(t = u, t.wx = t.xw, t[w.x & 3u]--, t)",
        "ivec4(x * 100.0)",
        "uvec4(p * 100.0)",
        "bits(vec4(u))",
        "bits(vec4(i))",
    ];
    compare("uvec4", &expressions, |a, b| a == b);
}

#[test]
fn packing_and_rounding_are_exact() {
    let expressions = [
        "packUnorm2x16(x.xy), packSnorm2x16(x.zw), packUnorm4x8(y * 0.3), packSnorm4x8(y * 0.3)",
        "packHalf2x16(z.xy), floatBitsToUint(unpackHalf2x16(u.x & 0xbfffbfffu | 0x04000400u)), 0",
        "bits(floor(x) + 8.0)",
        "bits(ceil(x) + 8.0)",
        "bits(trunc(x) + 8.0)",
        "bits(roundEven(z * 4.0) + 64.0)",
        "bits(fract(x))",
        "bits(abs(x))",
        "bits(sign(x))",
        "bits(step(x, y))",
        "bits(step(0.5, y))",
        "bits(mod(x, 0.5))",
        "bits(fma(x, z, y) + 64.0)",
        "(z = modf(x, o), bits(z + 8.0 * o + 64.0))",
        "(z = frexp(x, n), bits(z) + uvec4(n))",
        "bits(ldexp(p, i >> 26))",
        "isnan(uintBitsToFloat(u | 0x7f000000u))",
        "isinf(uintBitsToFloat(u & 0x80800000u | 0x7f000000u))",
    ];
    compare("uvec4", &expressions, |a, b| a == b);
}

#[test]
fn wide_numbers_are_exact() {
    let expressions = [
        "bits(q + r, q - r)",
        "bits(q * r, q / r)",
        "bits(q % r, ~q ^ r & q)",
        "bits(l / m, abs(l) % abs(m))",
        "bits(q << (u.w & 63u), q >> (u.w & 63u))",
        "bits(l >> (u.w & 63u), -l)",
        "bits(min(l, m), max(l, m))",
        "bits(min(q, r), max(q, r))",
        "bits(sign(l), int64_t(i.x))",
        "bits(uint64_t(i.x), uint64_t(u.x))",
        "l < m, q <= r, l == l, q != r",
        "bits(double(l), double(q))",
        "floatBitsToUint(float(l)), floatBitsToUint(float(q)), int(l), bool(r)",
        "bits(int64_t(d * e), int64_t(x.x * 1e9))",
        "bits(d + e, d - e)",
        "bits(d * e, d / e)",
        "bits(sqrt(abs(d)), -d)",
        "bits(floor(d), ceil(d))",
        "bits(trunc(d), roundEven(d))",
        "bits(fract(d), sign(d))",
        "bits(min(d, e), clamp(d, -9.0, 1e5))",
        "d < e, d >= e, d == d, isnan(d)",
        "int(d), uint(abs(d)), floatBitsToUint(float(d)), bool(d)",
        "bits(double(x.x), double(u.x))",
        "(f = frexp(d, n.x), bits(f, double(n.x)))",
        "bits(ldexp(d, i.y >> 24), mix(d, e, i.z < 0))",
        "bits(dmat2(x) * dvec2(y))",
        "bits(doubleBitsToUint64(d), uint64_t(abs(e)))",
    ];
    compare("uvec4", &expressions, |a, b| a == b);
}

#[test]
fn floats_are_within_the_drivers_precision() {
    let expressions = [
        "x / p",
        "radians(x)",
        "degrees(x)",
        "sin(x)",
        "cos(x)",
        "tan(x / 3.0)",
        "asin(x / 4.0)",
        "acos(x / 4.0)",
        "atan(x)",
        "atan(x, y + 0.001)",
        "sinh(x)",
        "cosh(x)",
        "tanh(x)",
        "asinh(x)",
        "acosh(p + 1.0)",
        "atanh(x / 5.0)",
        "pow(p, x)",
        "exp(x)",
        "exp2(x)",
        "log(p)",
        "log2(p)",
        "sqrt(p)",
        "inversesqrt(p)",
        "mix(x, y, z)",
        "mix(x, y, p.x)",
        "smoothstep(x, x + p, y)",
        "smoothstep(-1.0, 2.0, y)",
        "length(x), distance(x.xyz, y.xyz), dot(x, y), length(x.x)",
        "cross(x.xyz, y.xyz), 0",
        "normalize(x)",
        "faceforward(x, y, z)",
        "reflect(x, normalize(y))",
        "refract(normalize(x), normalize(y), p.x)",
        "square * x",
        "x * square",
        "(square * transpose(square))[u.x & 3u]",
        "mat2x4(x, y) * z.xy",
        "z * mat2x4(x, y), 0, 0",
        "(mat3x2(square) * mat2x3(square))",
        "inverse(square)[u.x & 3u] * 17.0",
        "inverse(mat3(square))[1] * 17.0, 0",
        "inverse(mat2(square)) * 17.0",
        "determinant(square), determinant(mat3(square)), determinant(mat2(square)), 0",
        "outerProduct(x, y.xyz)[2]",
        "matrixCompMult(mat2(x), mat2(y)) / p.x - 1.0",
        "mat4(mat2(x))[u.x & 3u]",
        "unpackUnorm4x8(u.x)",
        "unpackSnorm4x8(u.x)",
        "unpackUnorm2x16(u.x), unpackSnorm2x16(u.y)",
    ];
    compare("vec4", &expressions, |a, b| {
        let (a, b) = (f32::from_bits(a), f32::from_bits(b));
        (a - b).abs() <= 1e-3 * b.abs().max(1.0)
    });
}

/// No driver here has these types, so Rust's are the judge.
#[test]
fn narrow_numbers_wrap_and_round_and_leave_their_neighbours_alone() {
    let source = "#version 450
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(local_size_x = 64) in;
        layout(std430, binding = 0) buffer Bytes { int8_t bytes[]; };
        layout(std430, binding = 1) buffer Shorts { uint16_t shorts[]; };
        layout(std430, binding = 2) buffer Halves { float16_t halves[]; };
        void main() {
            uint id = gl_GlobalInvocationID.x;
            if (id % 3u == 0u) return;
            bytes[id] = bytes[id] * int8_t(5) >> 1;
            shorts[id] = ~shorts[id] / uint16_t(3);
            halves[id] = float16_t(id) / float16_t(7) + float16_t(100);
        }";
    let job = Job::new(source, 2, [random_words(1, 32), random_words(2, 64), vec![0; 64]]);
    let mut expected = job.storage.clone();
    for id in (0..128).filter(|id| id % 3 != 0) {
        let byte: &mut i8 = &mut bytemuck::cast_slice_mut(&mut expected[0])[id];
        *byte = byte.wrapping_mul(5) >> 1;
        let short: &mut u16 = &mut bytemuck::cast_slice_mut(&mut expected[1])[id];
        *short = !*short / 3;
        let half = half::f16::from_f32;
        bytemuck::cast_slice_mut(&mut expected[2])[id] =
            (half(id as f32) / half(7.0) + half(100.0)).to_bits();
    }
    assert_eq!(Device::cpu().run(&job), expected);
}
