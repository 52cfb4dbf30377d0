//! The built-in functions of numbers.

use super::values::Operands;
use super::{Importer, Operand, Result};
use crate::glsl::*;
use crate::vulkan::bits;
use BinaryOp::*;
use naga::MathFunction as F;

/// The function of GLSL's that gives the same bits as `function`, if there is one.
#[rustfmt::skip]
fn counterpart(function: F) -> Option<&'static str> {
    Some(match function {
        F::Abs => "abs", F::Min => "min", F::Max => "max", F::Clamp => "clamp", F::Sign => "sign",
        F::Cos => "cos", F::Sin => "sin", F::Tan => "tan", F::Cosh => "cosh", F::Sinh => "sinh", F::Tanh => "tanh",
        F::Acos => "acos", F::Asin => "asin", F::Atan | F::Atan2 => "atan",
        F::Acosh => "acosh", F::Asinh => "asinh", F::Atanh => "atanh", F::Radians => "radians", F::Degrees => "degrees",
        F::Ceil => "ceil", F::Floor => "floor", F::Round => "roundEven", F::Fract => "fract", F::Trunc => "trunc",
        F::Ldexp => "ldexp", F::Exp => "exp", F::Exp2 => "exp2", F::Log => "log", F::Log2 => "log2", F::Pow => "pow",
        F::Sqrt => "sqrt", F::InverseSqrt => "inversesqrt",
        F::Dot => "dot", F::Outer => "outerProduct", F::Cross => "cross", F::Distance => "distance",
        F::Length => "length", F::Normalize => "normalize", F::FaceForward => "faceforward",
        F::Reflect => "reflect", F::Refract => "refract",
        F::Fma => "fma", F::Mix => "mix", F::Step => "step", F::SmoothStep => "smoothstep",
        F::Inverse => "inverse", F::Transpose => "transpose", F::Determinant => "determinant",
        F::CountOneBits => "bitCount", F::ReverseBits => "bitfieldReverse",
        F::FirstTrailingBit => "findLSB", F::FirstLeadingBit => "findMSB",
        F::Pack4x8snorm => "packSnorm4x8", F::Pack4x8unorm => "packUnorm4x8", F::Pack2x16float => "packHalf2x16",
        F::Pack2x16snorm => "packSnorm2x16", F::Pack2x16unorm => "packUnorm2x16",
        F::Unpack4x8snorm => "unpackSnorm4x8", F::Unpack4x8unorm => "unpackUnorm4x8",
        F::Unpack2x16snorm => "unpackSnorm2x16", F::Unpack2x16unorm => "unpackUnorm2x16",
        F::Unpack2x16float => "unpackHalf2x16",
        _ => return None,
    })
}

impl Importer<'_, '_> {
    /// A call of `function`, which is `result`.
    pub fn math(&mut self, function: F, operands: &[ExprId], result: Operand) -> Result<ExprId> {
        let (own, ty) = (self.scalar_of(operands[0]), self.b[operands[0]].ty);
        Ok(match (function, operands) {
            (F::Abs, &[value]) if own.is_unsigned() => value,
            // GLSL's is undefined if the bounds are out of order.
            (F::Clamp, &[value, low, high]) if own.is_integer() => {
                let raised = self.call(Builtin::Max, &[value, low])?;
                self.call(Builtin::Min, &[raised, high])?
            }
            (F::Saturate, &[value]) => self.clamp(value, 0, 1)?,
            (F::SmoothStep, &[from, to, x]) if !self.are_in_order(from, to) => {
                self.smoothstep(from, to, x)?
            }
            (F::Dot, &[left, right]) if own.is_integer() => self.integer_dot(left, right),
            (F::Dot4I8Packed | F::Dot4U8Packed, &[left, right]) => {
                let [left, right] = [left, right].map(|word| self.bytes(word, function == F::Dot4I8Packed));
                self.integer_dot(left, right)
            }
            (F::Unpack4xI8 | F::Unpack4xU8, &[word]) => self.bytes(word, function == F::Unpack4xI8),
            (F::Pack4xI8 | F::Pack4xU8, &[bytes]) => self.word(bytes),
            (F::Pack4xI8Clamp, &[bytes]) => self.clamp(bytes, -128, 127).map(|bytes| self.word(bytes))?,
            (F::Pack4xU8Clamp, &[bytes]) => self.clamp(bytes, 0, 255).map(|bytes| self.word(bytes))?,
            (F::Modf | F::Frexp, &[value]) => {
                let is_modf = function == F::Modf;
                let other = if is_modf { ty } else { ty.with_scalar(Scalar::I32) };
                let other = self.body.sequence.scratch(&mut self.b, other, None);
                let target = self.b.var(other);
                let call =
                    self.call(if is_modf { Builtin::Modf } else { Builtin::Frexp }, &[value, target])?;
                let parts = [self.hold(None, call), self.b.var(other)];
                self.structure(result, &parts)?
            }
            (F::QuantizeToF16, &[value]) => {
                let parts = Operands::from_iter(
                    self.components(value).into_iter().map(|it| bits::quantise(&mut self.b, it)),
                );
                self.b.construct(ty, &parts)
            }
            (F::CountTrailingZeros, &[value]) => {
                let lowest = self.call_named("findLSB", &[value])?;
                let operands =
                    [self.b.cast(lowest, Scalar::U32), self.b.number(own.bits().into(), Scalar::U32)];
                self.call(Builtin::Min, &operands).map(|count| self.b.cast(count, own))?
            }
            (F::CountLeadingZeros, &[value]) if own.bits() == 32 => {
                let (value, top) = (self.b.cast(value, Scalar::U32), self.b.int(31));
                let highest = self.call_named("findMSB", &[value])?;
                let count = self.b.binary(top, Subtract, highest);
                self.b.cast(count, own)
            }
            (F::ExtractBits | F::InsertBits, &[ref words @ .., offset, count]) => {
                let mut operands = Operands::from_slice(words);
                operands.extend(self.bit_field(offset, count, own.bits())?);
                self.call(
                    if words.len() == 1 { Builtin::BitfieldExtract } else { Builtin::BitfieldInsert },
                    &operands,
                )?
            }
            _ => {
                let Some(name) = counterpart(function) else { return self.unsupported("this function") };
                let call = self.call_named(name, operands)?;
                let is_count = matches!(function, F::CountOneBits | F::FirstTrailingBit | F::FirstLeadingBit);
                if is_count { self.b.cast(call, own) } else { call }
            }
        })
    }

    fn clamp(&mut self, value: ExprId, low: i64, high: i64) -> Result<ExprId> {
        let [low, high] = [low, high].map(|bound| self.b.number(bound, self.scalar_of(value)));
        self.call(Builtin::Clamp, &[value, low, high])
    }

    fn are_in_order(&self, low: ExprId, high: ExprId) -> bool {
        let highest_low =
            self.b.fold(low).and_then(|low| low.iter().map(|it| it.as_float()).reduce(f64::max));
        highest_low.is_some_and(|low| self.is_known(high, |high| low < high))
    }

    /// WGSL lets the edges come in either order, and GLSL doesn't.
    fn smoothstep(&mut self, from: ExprId, to: ExprId, x: ExprId) -> Result<ExprId> {
        let [from, again] = self.copies(from);
        let (covered, whole) = (self.b.binary(x, Subtract, from), self.b.binary(to, Subtract, again));
        let fraction = self.b.binary(covered, Divide, whole);
        let [t, second, third] = self.clamp(fraction, 0, 1).map(|t| self.copies(t))?;
        let (square, twice) = (self.b.binary(t, Multiply, second), self.with_number(third, Multiply, 2));
        let three = self.b.number(3, self.scalar_of(t));
        let rest = self.b.binary(three, Subtract, twice);
        Ok(self.b.binary(square, Multiply, rest))
    }

    fn integer_dot(&mut self, left: ExprId, right: ExprId) -> ExprId {
        let products = self.b.binary(left, Multiply, right);
        let products = self.components(products);
        self.b.chain(Add, products)
    }

    /// Shifts the components of `vector` left by these numbers of bits.
    fn shift_each(&mut self, vector: ExprId, counts: [i64; 4]) -> ExprId {
        let counts = self.b.constant(Type::vector(Scalar::I32, 4), &counts.map(Value::Int));
        self.b.binary(vector, ShiftLeft, counts)
    }

    fn bytes(&mut self, word: ExprId, are_signed: bool) -> ExprId {
        let words = self.b.convert(word, Type::vector(if are_signed { Scalar::I32 } else { Scalar::U32 }, 4));
        let raised = self.shift_each(words, [24, 16, 8, 0]);
        self.with_number(raised, ShiftRight, 24)
    }

    fn word(&mut self, bytes: ExprId) -> ExprId {
        let bytes = self.b.cast(bytes, Scalar::U32);
        let bytes = self.with_number(bytes, BitAnd, 255);
        let placed = self.shift_each(bytes, [0, 8, 16, 24]);
        let placed = self.components(placed);
        self.b.chain(BitOr, placed)
    }

    /// An offset and a count that stay within `width` bits.
    fn bit_field(&mut self, offset: ExprId, count: ExprId, width: u32) -> Result<[ExprId; 2]> {
        let [width, again] = [width; 2].map(|width| self.b.number(width.into(), Scalar::U32));
        let [offset, taken] = self.call(Builtin::Min, &[offset, width]).map(|offset| self.copies(offset))?;
        let room = self.b.binary(again, Subtract, taken);
        let count = self.call(Builtin::Min, &[count, room])?;
        Ok([offset, count].map(|bits| {
            let bits = self.b.cast(bits, Scalar::I32);
            self.b.folded(bits).unwrap_or(bits)
        }))
    }
}
