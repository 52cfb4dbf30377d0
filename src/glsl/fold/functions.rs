//! The built-in functions, on constants.

use super::{Constant, Value, Values, component};
use crate::glsl::{BinaryOp, Builtin, Scalar, ValueType};
use half::f16;
use smallvec::SmallVec;

type Floats = SmallVec<[f64; 16]>;

/// `builtin(arguments)`, given the shapes of the first argument and of the result.
pub fn evaluate(
    builtin: Builtin,
    arguments: &[Constant],
    first: ValueType,
    result: ValueType,
) -> Option<Values> {
    let floats: SmallVec<[Floats; 3]> =
        arguments.iter().map(|a| a.iter().map(|v| v.as_float()).collect()).collect();
    let mut values = if let Some(values) = geometric(builtin, &floats, first) {
        values.into_iter().map(Value::Float).collect()
    } else if let Some(values) = packing(builtin, &arguments[0], result) {
        values
    } else {
        let one = |at: usize| {
            let picked: SmallVec<[Value; 4]> =
                arguments.iter().map(|argument| component(argument, at)).collect();
            componentwise(builtin, &picked, first.scalar)
        };
        (0..usize::from(result.columns * result.rows)).map(one).collect::<Option<Values>>()?
    };
    values.iter_mut().for_each(|value| *value = value.wrap(result.scalar));
    Some(values)
}

fn componentwise(builtin: Builtin, values: &[Value], scalar: Scalar) -> Option<Value> {
    use Builtin::*;
    let min = |a: Value, b: Value| if b.apply(BinaryOp::Less, a, scalar).as_bool() { b } else { a };
    let max = |a: Value, b: Value| if a.apply(BinaryOp::Less, b, scalar).as_bool() { b } else { a };
    Some(match (builtin, values) {
        (Min | Min3, _) => values.iter().copied().reduce(min)?,
        (Max | Max3, _) => values.iter().copied().reduce(max)?,
        (Mid3, &[a, b, c]) => max(min(a, b), min(max(a, b), c)),
        (Clamp, &[x, low, high]) => min(max(x, low), high),
        (Mix, &[a, b, Value::Bool(pick)]) => [a, b][usize::from(pick)],
        (LessThan, &[a, b]) => a.apply(BinaryOp::Less, b, scalar),
        (LessThanEqual, &[a, b]) => a.apply(BinaryOp::LessEqual, b, scalar),
        (GreaterThan, &[a, b]) => a.apply(BinaryOp::Greater, b, scalar),
        (GreaterThanEqual, &[a, b]) => a.apply(BinaryOp::GreaterEqual, b, scalar),
        (Equal, &[a, b]) => Value::Bool(a == b),
        (NotEqual, &[a, b]) => Value::Bool(a != b),
        (Not, &[a]) => Value::Bool(!a.as_bool()),
        (IsNan, &[a]) => Value::Bool(a.as_float().is_nan()),
        (IsInf, &[a]) => Value::Bool(a.as_float().is_infinite()),
        (FloatBitsToInt | FloatBitsToUint, &[a]) => Value::Int((a.as_float() as f32).to_bits().into()),
        (IntBitsToFloat | UintBitsToFloat, &[a]) => Value::Float(f32::from_bits(a.as_int() as u32).into()),
        (DoubleBitsToInt64 | DoubleBitsToUint64, &[a]) => Value::Int(a.as_float().to_bits() as i64),
        (Int64BitsToDouble | Uint64BitsToDouble, &[a]) => Value::Float(f64::from_bits(a.as_int() as u64)),
        // Drivers flush a subnormal result, and a constant should be what the same call gives at run time.
        (Ldexp, &[x, exponent]) if scalar == Scalar::F32 => {
            let exact = x.as_float() * exponent.as_float().min(512.0).exp2();
            Value::Float(if exact.abs() < f32::MIN_POSITIVE.into() { 0_f64.copysign(exact) } else { exact })
        }
        _ if scalar.is_float() => {
            Value::Float(real(builtin, &values.iter().map(|v| v.as_float()).collect::<Floats>())?)
        }
        _ => Value::Int(integer(
            builtin,
            &values.iter().map(|v| v.as_int()).collect::<SmallVec<[i64; 4]>>(),
            scalar,
        )?),
    })
}

fn real(builtin: Builtin, values: &[f64]) -> Option<f64> {
    use Builtin::*;
    Some(match (builtin, values) {
        (Radians, &[x]) => x.to_radians(),
        (Degrees, &[x]) => x.to_degrees(),
        (Sin, &[x]) => x.sin(),
        (Cos, &[x]) => x.cos(),
        (Tan, &[x]) => x.tan(),
        (Asin, &[x]) => x.asin(),
        (Acos, &[x]) => x.acos(),
        (Atan, &[x]) => x.atan(),
        (Atan, &[y, x]) => y.atan2(x),
        (Sinh, &[x]) => x.sinh(),
        (Cosh, &[x]) => x.cosh(),
        (Tanh, &[x]) => x.tanh(),
        (Asinh, &[x]) => x.asinh(),
        (Acosh, &[x]) => x.acosh(),
        (Atanh, &[x]) => x.atanh(),
        (Pow, &[x, y]) => x.powf(y),
        (Exp, &[x]) => x.exp(),
        (Log, &[x]) => x.ln(),
        (Exp2, &[x]) => x.exp2(),
        (Log2, &[x]) => x.log2(),
        (Sqrt, &[x]) => x.sqrt(),
        (InverseSqrt, &[x]) => x.sqrt().recip(),
        (Abs, &[x]) => x.abs(),
        (Sign, &[x]) => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        (Floor, &[x]) => x.floor(),
        (Ceil, &[x]) => x.ceil(),
        (Trunc, &[x]) => x.trunc(),
        (Round | RoundEven, &[x]) => x.round_ties_even(),
        (Fract, &[x]) => x - x.floor(),
        (Mod, &[x, y]) => x - y * (x / y).floor(),
        (Mix, &[x, y, a]) => x * (1.0 - a) + y * a,
        (Step, &[edge, x]) => u8::from(x >= edge).into(),
        (SmoothStep, &[low, high, x]) => {
            let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        (Fma, &[a, b, c]) => a.mul_add(b, c),
        (Ldexp, &[x, exponent]) => x * exponent.exp2(),
        (MatrixCompMult, &[x, y]) => x * y,
        _ => return None,
    })
}

fn integer(builtin: Builtin, values: &[i64], scalar: Scalar) -> Option<i64> {
    use Builtin::*;
    let is_field = |offset: i64, bits: i64| offset >= 0 && bits > 0 && offset + bits <= 32;
    Some(match (builtin, values) {
        (Abs, &[x]) => x.wrapping_abs(),
        (Sign, &[x]) => x.signum(),
        (BitCount, &[x]) => (x as u32).count_ones().into(),
        (BitfieldReverse, &[x]) => (x as u32).reverse_bits().into(),
        (FindLsb, &[0]) => -1,
        (FindLsb, &[x]) => x.trailing_zeros().into(),
        (FindMsb, &[x]) => 63 - i64::from(if x < 0 { !x } else { x }.leading_zeros()),
        (BitfieldExtract, &[x, offset, bits]) if is_field(offset, bits) => {
            let high = x << (64 - offset - bits);
            if scalar.is_unsigned() { (high as u64 >> (64 - bits)) as i64 } else { high >> (64 - bits) }
        }
        (BitfieldExtract, _) => 0,
        (BitfieldInsert, &[base, insert, offset, bits]) if is_field(offset, bits) => {
            let mask = ((1 << bits) - 1) << offset;
            (base & !mask) | ((insert << offset) & mask)
        }
        (BitfieldInsert, &[base, ..]) => base,
        _ => return None,
    })
}

fn geometric(builtin: Builtin, arguments: &[Floats], first: ValueType) -> Option<Floats> {
    use Builtin::*;
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let blend = |a: &[f64], x: f64, b: &[f64], y: f64| {
        a.iter().zip(b).map(|(a, b)| a * x + b * y).collect::<Floats>()
    };
    let scale = |a: &[f64], factor: f64| a.iter().map(|a| a * factor).collect::<Floats>();
    let one = |value: f64| Floats::from_slice(&[value]);
    let (columns, rows) = (usize::from(first.columns), usize::from(first.rows));
    Some(match (builtin, arguments) {
        (Length, [a]) => one(dot(a, a).sqrt()),
        (Distance, [a, b]) => geometric(Length, &[blend(a, 1.0, b, -1.0)], first)?,
        (Dot, [a, b]) => one(dot(a, b)),
        (Cross, [a, b]) => (1..4).map(|i| a[i % 3] * b[(i + 1) % 3] - b[i % 3] * a[(i + 1) % 3]).collect(),
        (Normalize, [a]) => scale(a, dot(a, a).sqrt().recip()),
        (FaceForward, [n, i, reference]) => scale(n, if dot(reference, i) < 0.0 { 1.0 } else { -1.0 }),
        (Reflect, [i, n]) => blend(i, 1.0, n, -2.0 * dot(n, i)),
        (Refract, [i, n, eta]) => {
            let k = 1.0 - eta[0] * eta[0] * (1.0 - dot(n, i).powi(2));
            if k < 0.0 {
                Floats::from_elem(0.0, rows)
            } else {
                blend(i, eta[0], n, -(eta[0] * dot(n, i) + k.sqrt()))
            }
        }
        (OuterProduct, [column, row]) => row.iter().flat_map(|factor| scale(column, *factor)).collect(),
        (Transpose, [m]) => (0..m.len()).map(|at| m[at % columns * rows + at / columns]).collect(),
        (Determinant, [m]) => one(determinant(m, rows)),
        (Inverse, [m]) => {
            (0..m.len()).map(|at| cofactor(m, rows, at % rows, at / rows) / determinant(m, rows)).collect()
        }
        _ => return None,
    })
}

fn determinant(matrix: &[f64], size: usize) -> f64 {
    if size == 0 { 1.0 } else { (0..size).map(|row| matrix[row] * cofactor(matrix, size, 0, row)).sum() }
}

fn cofactor(matrix: &[f64], size: usize, column: usize, row: usize) -> f64 {
    let minor: Floats =
        (0..matrix.len()).filter(|at| at / size != column && at % size != row).map(|at| matrix[at]).collect();
    determinant(&minor, size - 1) * if (column + row).is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// The functions that join a vector's components into one scalar, or split them from one.
fn packing(builtin: Builtin, argument: &[Value], result: ValueType) -> Option<Values> {
    use Builtin::*;
    let join = |bits: u32, field: &dyn Fn(Value) -> i64| {
        argument.iter().rev().fold(0, |word: i64, value| (word << bits) | (field(*value) & ((1 << bits) - 1)))
    };
    let normalised = |bits: u32, low: f64, scale: f64| {
        Value::Int(join(bits, &|value| {
            ((value.as_float().clamp(low, 1.0) * scale) as f32).round_ties_even() as i64
        }))
    };
    let split = |word: i64, bits: u32, field: &dyn Fn(i64) -> Value| {
        Some((0..result.rows).map(|at| field(word >> (u32::from(at) * bits))).collect())
    };
    let word = argument[0].as_int();
    let packed = match builtin {
        Any => Value::Bool(argument.iter().any(|value| value.as_bool())),
        All => Value::Bool(argument.iter().all(|value| value.as_bool())),
        PackUnorm2x16 => normalised(16, 0.0, 65535.0),
        PackSnorm2x16 => normalised(16, -1.0, 32767.0),
        PackUnorm4x8 => normalised(8, 0.0, 255.0),
        PackSnorm4x8 => normalised(8, -1.0, 127.0),
        PackHalf2x16 => Value::Int(join(16, &|value| f16::from_f64(value.as_float()).to_bits().into())),
        PackDouble2x32 => Value::Float(f64::from_bits(join(32, &Value::as_int) as u64)),
        PackInt2x32 | PackUint2x32 => Value::Int(join(32, &Value::as_int)),
        UnpackUnorm2x16 => return split(word, 16, &|x| Value::Float(f64::from(x as u16) / 65535.0)),
        UnpackSnorm2x16 => {
            return split(word, 16, &|x| Value::Float((f64::from(x as i16) / 32767.0).max(-1.0)));
        }
        UnpackUnorm4x8 => return split(word, 8, &|x| Value::Float(f64::from(x as u8) / 255.0)),
        UnpackSnorm4x8 => return split(word, 8, &|x| Value::Float((f64::from(x as i8) / 127.0).max(-1.0))),
        UnpackHalf2x16 => return split(word, 16, &|x| Value::Float(f16::from_bits(x as u16).into())),
        UnpackDouble2x32 => return split(argument[0].as_float().to_bits() as i64, 32, &Value::Int),
        UnpackInt2x32 | UnpackUint2x32 => return split(word, 32, &Value::Int),
        _ => return None,
    };
    Some([packed].into_iter().collect())
}
