//! The built-in functions of numbers, by the formulas of GLSL 4.60, chapter 8.

use super::Numbers;
use super::expressions::component;
use super::matrices::{self, dot};
use super::number::Number;
use crate::compute::code::{Alu, Wide};
use crate::glsl::Scalar::{F32, F64, I32, U32};
use crate::glsl::{Builtin, Scalar, Type, ValueType};

/// The result of `builtin`, whose first operand has the shape `first`; or `None` if it is no function of numbers alone.
pub fn evaluate<'a>(
    builtin: Builtin,
    operands: &[Numbers<'a>],
    first: ValueType,
    result: Type,
) -> Option<Numbers<'a>> {
    use Builtin::*;
    let operand = |at: usize| &operands[at.min(operands.len() - 1)][..];
    let (a, b, c, scalar) = (operand(0), operand(1), operand(2), result.scalar()?);
    let length =
        |vector: &[Number<'a>]| if let [only] = vector { only.abs() } else { dot(vector, vector).sqrt() };
    let each = |function: &dyn Fn(usize) -> Number<'a>| Vec::from_iter((0..a.len()).map(function));
    let constant = |value: f64| a[0].like(value);
    Some(match builtin {
        Length => vec![length(a)],
        Distance => vec![length(&each(&|at| a[at] - b[at]))],
        Dot => vec![dot(a, b)],
        Cross => each(&|at| a[(at + 1) % 3] * b[(at + 2) % 3] - b[(at + 1) % 3] * a[(at + 2) % 3]),
        Normalize => each(&|at| a[at] / length(a)),
        FaceForward => each(&|at| dot(c, b).less(constant(0.0)).select(a[at], -a[at])),
        Reflect => each(&|at| a[at] - constant(2.0) * dot(b, a) * b[at]),
        Refract => {
            let (eta, cosine) = (c[0], dot(b, a));
            let k = constant(1.0) - eta * eta * (constant(1.0) - cosine * cosine);
            each(&|at| {
                k.less(constant(0.0)).select(constant(0.0), eta * a[at] - (eta * cosine + k.sqrt()) * b[at])
            })
        }
        OuterProduct => matrices::product(a, b, 1),
        Transpose => matrices::transpose(a, first.rows.into()),
        Determinant => vec![matrices::determinant(a)],
        Inverse => matrices::inverse(a),
        Any => vec![a.iter().copied().reduce(|any, it| any | it)?],
        All => vec![a.iter().copied().reduce(|all, it| all & it)?],
        PackUnorm2x16 | PackUnorm4x8 => pack(a, |it, most| normalised(it.clamp(0.0, 1.0), most)),
        PackSnorm2x16 | PackSnorm4x8 => pack(a, |it, most| normalised(it.clamp(-1.0, 1.0), most / 2)),
        PackHalf2x16 | PackFloat2x16 => pack(a, |it, _| it.unary(Alu::ToHalf, U32)),
        UnpackUnorm2x16 => unpack(a[0], Scalar::U16, |it| it.convert(F32) / it.convert(F32).like(65535.0)),
        UnpackUnorm4x8 => unpack(a[0], Scalar::U8, |it| it.convert(F32) / it.convert(F32).like(255.0)),
        UnpackSnorm2x16 => {
            unpack(a[0], Scalar::I16, |it| (it.convert(F32) / it.convert(F32).like(32767.0)).clamp(-1.0, 1.0))
        }
        UnpackSnorm4x8 => {
            unpack(a[0], Scalar::I8, |it| (it.convert(F32) / it.convert(F32).like(127.0)).clamp(-1.0, 1.0))
        }
        UnpackHalf2x16 | UnpackFloat2x16 => {
            unpack(a[0], Scalar::U16, |it| it.unary(Alu::FromHalf, F32).bit_cast(scalar))
        }
        PackDouble2x32 | PackInt2x32 | PackUint2x32 => vec![a[0].joined(a[1], scalar)],
        UnpackDouble2x32 | UnpackInt2x32 | UnpackUint2x32 => {
            a[0].halves().map(|it| it.bit_cast(scalar)).to_vec()
        }
        Noise1 | Noise2 | Noise3 | Noise4 => vec![constant(0.0); result.value()?.rows.into()],
        _ => {
            let count = operands.iter().map(Vec::len).max()?;
            let at = |at: usize| [0, 1, 2, 3].map(|position| component(operand(position), at));
            let builtin_of = |numbers| match (builtin, operands.len()) {
                (Atan, 2) => Some(Number::binary(at(numbers)[0], Alu::Atan2, at(numbers)[1], scalar)),
                _ => of_components(builtin, at(numbers), scalar),
            };
            (0..count).map(builtin_of).collect::<Option<_>>()?
        }
    })
}

fn normalised(value: Number, most: u32) -> Number {
    (value * value.like(most.into())).unary(Alu::RoundEven, F32).convert(I32).bit_cast(U32)
}

/// `field` is given each component, and the greatest number that its bits hold.
fn pack<'a>(components: &[Number<'a>], field: impl Fn(Number<'a>, u32) -> Number<'a>) -> Numbers<'a> {
    let bits = 32 / components.len() as u32;
    let (most, uint) = (u32::MAX >> (32 - bits), |value: u32| components[0].bit_cast(U32).like(value.into()));
    let fields = (0..).zip(components).map(|(at, it)| (field(*it, most) & uint(most)) << uint(at * bits));
    vec![fields.fold(uint(0), |word, field| word | field)]
}

fn unpack<'a>(word: Number<'a>, field: Scalar, convert: impl Fn(Number<'a>) -> Number<'a>) -> Numbers<'a> {
    (0..32_u32)
        .step_by(field.bits() as usize)
        .map(|at| convert((word >> word.like(at.into())).convert(field)))
        .collect()
}

/// One component of a function that treats each alike.
fn of_components(builtin: Builtin, [a, b, c, d]: [Number; 4], result: Scalar) -> Option<Number> {
    use Builtin::*;
    let (zero, one, unary) = (a.like(0.0), a.like(1.0), |alu| a.unary(alu, result));
    Some(match builtin {
        Radians => a * a.like(std::f64::consts::PI / 180.0),
        Degrees => a * a.like(180.0 / std::f64::consts::PI),
        Sin => unary(Alu::Sin),
        Cos => unary(Alu::Cos),
        Tan => unary(Alu::Tan),
        Asin => unary(Alu::Asin),
        Acos => unary(Alu::Acos),
        Atan => unary(Alu::Atan),
        Sinh => unary(Alu::Sinh),
        Cosh => unary(Alu::Cosh),
        Tanh => unary(Alu::Tanh),
        Asinh => unary(Alu::Asinh),
        Acosh => unary(Alu::Acosh),
        Atanh => unary(Alu::Atanh),
        Exp => unary(Alu::Exp),
        Exp2 => unary(Alu::Exp2),
        Log => unary(Alu::Log),
        Log2 => unary(Alu::Log2),
        Pow => a.binary(Alu::Pow, b, result),
        Sqrt => a.sqrt(),
        InverseSqrt => one / a.sqrt(),
        Floor => a.floor(),
        Ceil => a.real(Alu::Ceil, Wide::Ceil),
        Trunc => a.real(Alu::Trunc, Wide::Trunc),
        Round | RoundEven => a.real(Alu::RoundEven, Wide::RoundEven),
        Fract => a - a.floor(),
        Mod => a - b * (a / b).floor(),
        Abs => a.abs(),
        Sign => zero.less(a).select(one, a.less(zero).select(-one, zero)),
        Min => a.min(b),
        Max => a.max(b),
        Min3 => a.min(b).min(c),
        Max3 => a.max(b).max(c),
        Mid3 => a.min(b).max(a.max(b).min(c)),
        Clamp => a.max(b).min(c),
        Mix if c.scalar == Scalar::Bool => c.select(b, a),
        Mix => a * (one - c) + b * c,
        Step => b.less(a).select(zero, one),
        SmoothStep => {
            let t = ((c - a) / (b - a)).clamp(0.0, 1.0);
            t * t * (t.like(3.0) - t.like(2.0) * t)
        }
        IsNan => !a.equal(a),
        IsInf => a.abs().equal(a.like(f64::INFINITY)),
        Fma => a * b + c,
        MatrixCompMult => a * b,
        Ldexp => ldexp(a, b),
        FloatBitsToInt | FloatBitsToUint | IntBitsToFloat | UintBitsToFloat => a.bit_cast(result),
        DoubleBitsToInt64 | DoubleBitsToUint64 | Int64BitsToDouble | Uint64BitsToDouble => a.bit_cast(result),
        LessThan => a.less(b),
        LessThanEqual => a.less_equal(b),
        GreaterThan => b.less(a),
        GreaterThanEqual => b.less_equal(a),
        Equal => a.equal(b),
        NotEqual => a.not_equal(b),
        Not => !a,
        // The field is moved to the top, and back down with the type's own shift.
        BitfieldExtract => {
            c.equal(c.like(0.0)).select(zero, (a << (c.like(32.0) - c - b)) >> (c.like(32.0) - c))
        }
        BitfieldInsert => {
            let ones = d.equal(d.like(0.0)).select(zero, (!zero).bit_cast(U32) >> (d.like(32.0) - d));
            (a & !(ones << c)) | ((b & ones) << c)
        }
        BitfieldReverse => unary(Alu::Reverse),
        BitCount => unary(Alu::BitCount),
        FindLsb => unary(Alu::FindLsb),
        FindMsb if a.scalar == I32 => (a ^ (a >> a.like(31.0))).unary(Alu::FindMsb, result),
        FindMsb => unary(Alu::FindMsb),
        _ => return None,
    })
}

fn ldexp<'a>(value: Number<'a>, power: Number<'a>) -> Number<'a> {
    value.convert(F64).wide(Wide::Ldexp, power, F64).convert(value.scalar)
}

/// One component of the result, and then of each `out` operand, of a function that has such.
pub fn with_outputs<'a>(builtin: Builtin, a: Number<'a>, b: Number<'a>) -> Option<[Number<'a>; 3]> {
    Some(match builtin {
        Builtin::Modf => {
            let whole = a.real(Alu::Trunc, Wide::Trunc);
            [a.abs().equal(a.like(f64::INFINITY)).select(a.like(0.0), a - whole), whole, whole]
        }
        Builtin::Frexp => {
            let exponent = a.convert(F64).wide(Wide::Exponent, a, I32);
            [ldexp(a, -exponent), exponent, exponent]
        }
        Builtin::UaddCarry => [a + b, (a + b).less(a).convert(U32), a],
        Builtin::UsubBorrow => [a - b, a.less(b).convert(U32), a],
        Builtin::UmulExtended => [a, a.binary(Alu::UMulHigh, b, U32), a * b],
        Builtin::ImulExtended => [a, a.binary(Alu::SMulHigh, b, I32), a * b],
        _ => return None,
    })
}
