//! Scalars of every type, and arithmetic on them in terms of words.

use super::emitter::Emitter;
use crate::compute::code::{Alu, Wide};
use crate::compute::schedule::Id;
use crate::glsl::{Scalar, Value};
use std::ops;

/// A scalar. Operators on it emit instructions, and give the left operand's type.
#[derive(Clone, Copy)]
pub struct Number<'e> {
    emitter: &'e Emitter,
    pub scalar: Scalar,
    pub low: Id,
    /// [`Id::ZERO`] unless it has 64 bits.
    pub high: Id,
}

/// The words that hold a value.
pub fn words(value: Value, scalar: Scalar) -> [u32; 2] {
    let bits = match scalar {
        Scalar::Bool => 0_u64.wrapping_sub(value.as_bool().into()),
        Scalar::F16 | Scalar::F32 => (value.as_float() as f32).to_bits().into(),
        Scalar::F64 => value.as_float().to_bits(),
        _ => value.as_int() as u64,
    };
    [bits as u32, if scalar.bits() == 64 { (bits >> 32) as u32 } else { 0 }]
}

impl Emitter {
    pub fn number(&self, scalar: Scalar, low: Id) -> Number<'_> {
        Number { emitter: self, scalar, low, high: Id::ZERO }
    }

    pub fn literal(&self, value: Value, scalar: Scalar) -> Number<'_> {
        let [low, high] = words(value, scalar).map(|word| self.constant(word));
        Number { emitter: self, scalar, low, high }
    }

    pub fn uint(&self, value: u32) -> Number<'_> {
        self.number(Scalar::U32, self.constant(value))
    }

    pub fn boolean(&self, value: bool) -> Number<'_> {
        self.literal(Value::Bool(value), Scalar::Bool)
    }
}

impl<'e> Number<'e> {
    pub fn is_wide(self) -> bool {
        self.scalar.bits() == 64
    }

    /// A constant of the same type.
    pub fn like(self, value: f64) -> Self {
        self.emitter.literal(Value::Float(value).convert(Scalar::F64, self.scalar), self.scalar)
    }

    /// The same words as another type.
    pub fn bit_cast(self, scalar: Scalar) -> Self {
        Self { scalar, high: if scalar.bits() == 64 { self.high } else { Id::ZERO }, ..self }
    }

    /// Applies `function` to each of its words, with the same word of `other`.
    pub fn zip_words(self, other: Self, mut function: impl FnMut(Id, Id) -> Id) -> Self {
        let low = function(self.low, other.low);
        Self { low, high: if self.is_wide() { function(self.high, other.high) } else { Id::ZERO }, ..self }
    }

    pub fn map_words(self, mut function: impl FnMut(Id) -> Id) -> Self {
        self.zip_words(self, |word, _| function(word))
    }

    /// A function of the low word, which gives a `scalar`.
    pub fn unary(self, alu: Alu, scalar: Scalar) -> Self {
        self.emitter.number(scalar, self.emitter.alu(alu, &[self.low])).narrowed()
    }

    pub fn binary(self, alu: Alu, other: Self, scalar: Scalar) -> Self {
        self.emitter.number(scalar, self.emitter.alu(alu, &[self.low, other.low])).narrowed()
    }

    pub fn wide(self, wide: Wide, other: Self, scalar: Scalar) -> Self {
        let [low, high] = self.emitter.wide(wide, [self.low, self.high, other.low, other.high]);
        Self { low, high, ..self }.bit_cast(scalar).narrowed()
    }

    /// Rounds or wraps a word to the width of its type.
    pub fn narrowed(self) -> Self {
        let (e, spare) = (self.emitter, 32_u32.saturating_sub(self.scalar.bits()));
        let low = match self.scalar {
            _ if spare == 0 => return self,
            Scalar::F16 => e.alu(Alu::FromHalf, &[e.alu(Alu::ToHalf, &[self.low])]),
            Scalar::U8 | Scalar::U16 => e.alu(Alu::And, &[self.low, e.constant(u32::MAX >> spare)]),
            _ => e.alu(Alu::SShr, &[e.alu(Alu::Shl, &[self.low, e.constant(spare)]), e.constant(spare)]),
        };
        Self { low, ..self }
    }

    /// Of the operations for unsigned, signed and floating-point numbers, the one for this.
    fn choose<T: Copy>(self, choices: [T; 3]) -> T {
        choices[if self.scalar.is_float() { 2 } else { usize::from(!self.scalar.is_unsigned()) }]
    }

    fn arithmetic(self, other: Self, narrow: [Alu; 3], wide: [Wide; 3], result: Scalar) -> Self {
        match self.is_wide() {
            true => self.wide(self.choose(wide), other, result),
            false => self.binary(self.choose(narrow), other, result),
        }
    }

    /// A function of one float.
    pub fn real(self, narrow: Alu, wide: Wide) -> Self {
        if self.is_wide() { self.wide(wide, self, self.scalar) } else { self.unary(narrow, self.scalar) }
    }

    pub fn floor(self) -> Self {
        self.real(Alu::Floor, Wide::Floor)
    }

    pub fn sqrt(self) -> Self {
        self.real(Alu::Sqrt, Wide::Sqrt)
    }

    pub fn less(self, other: Self) -> Self {
        self.arithmetic(
            other,
            [Alu::ULess, Alu::SLess, Alu::FLess],
            [Wide::ULess, Wide::SLess, Wide::FLess],
            Scalar::Bool,
        )
    }

    pub fn less_equal(self, other: Self) -> Self {
        match self.scalar {
            Scalar::I64 | Scalar::U64 => !other.less(self),
            _ => self.arithmetic(
                other,
                [Alu::ULessEqual, Alu::SLessEqual, Alu::FLessEqual],
                [Wide::FLessEqual; 3],
                Scalar::Bool,
            ),
        }
    }

    pub fn equal(self, other: Self) -> Self {
        match self.scalar {
            Scalar::I64 | Scalar::U64 => std::iter::zip(self.halves(), other.halves())
                .fold(self.emitter.boolean(true), |all, (a, b)| all & a.equal(b)),
            _ => {
                self.arithmetic(other, [Alu::Equal, Alu::Equal, Alu::FEqual], [Wide::FEqual; 3], Scalar::Bool)
            }
        }
    }

    pub fn not_equal(self, other: Self) -> Self {
        match self.is_wide() || self.scalar.is_float() {
            true => !self.equal(other),
            false => self.binary(Alu::NotEqual, other, Scalar::Bool),
        }
    }

    /// Its words, as `uint`s.
    pub fn halves(self) -> [Self; 2] {
        [self.low, self.high].map(|word| self.emitter.number(Scalar::U32, word))
    }

    /// The 64-bit `scalar` of which this is the low word.
    pub fn joined(self, high: Self, scalar: Scalar) -> Self {
        Self { scalar, high: high.low, ..self }
    }

    /// `self ? yes : no`
    pub fn select(self, yes: Self, no: Self) -> Self {
        yes.zip_words(no, |yes, no| self.emitter.alu(Alu::Select, &[self.low, yes, no]))
    }

    pub fn min(self, other: Self) -> Self {
        match self.scalar {
            Scalar::I64 | Scalar::U64 => other.less(self).select(other, self),
            _ => self.arithmetic(other, [Alu::UMin, Alu::SMin, Alu::FMin], [Wide::FMin; 3], self.scalar),
        }
    }

    pub fn max(self, other: Self) -> Self {
        match self.scalar {
            Scalar::I64 | Scalar::U64 => self.less(other).select(other, self),
            _ => self.arithmetic(other, [Alu::UMax, Alu::SMax, Alu::FMax], [Wide::FMax; 3], self.scalar),
        }
    }

    pub fn clamp(self, low: f64, high: f64) -> Self {
        self.max(self.like(low)).min(self.like(high))
    }

    /// Combines a float's sign bit with `mask`.
    fn with_sign(self, alu: Alu, mask: u32) -> Self {
        let apply = |word| self.emitter.alu(alu, &[word, self.emitter.constant(mask)]);
        if self.is_wide() {
            Self { high: apply(self.high), ..self }
        } else {
            Self { low: apply(self.low), ..self }
        }
    }

    pub fn abs(self) -> Self {
        if self.scalar.is_float() { self.with_sign(Alu::And, u32::MAX >> 1) } else { self.max(-self) }
    }

    /// What a constructor makes of it.
    pub fn convert(self, to: Scalar) -> Self {
        use Scalar::*;
        let (from, other) = (self.scalar, self.emitter.number(to, Id::ZERO));
        match (from, to) {
            _ if from == to => self,
            (_, Bool) => self.not_equal(self.like(0.0)),
            (Bool, _) => other.like(1.0).map_words(|word| self.emitter.alu(Alu::And, &[self.low, word])),
            (F16 | F32, F16 | F32) => self.bit_cast(to).narrowed(),
            (F16 | F32, F64) => self.wide(Wide::FloatToDouble, self, to),
            (F64, F16 | F32) => self.wide(Wide::DoubleToFloat, self, to),
            (F16 | F32, I64 | U64) => self.convert(F64).convert(to),
            (F16 | F32, _) => self.unary(if to.is_unsigned() { Alu::FToUint } else { Alu::FToInt }, to),
            (F64, I32) => self.clamp(i32::MIN.into(), i32::MAX.into()).wide(Wide::DoubleToInt, other, to),
            (F64, U32) => self.min(self.like(u32::MAX.into())).wide(Wide::DoubleToUint, other, to),
            (F64, _) => {
                self.wide(if to.is_unsigned() { Wide::DoubleToUint } else { Wide::DoubleToInt }, self, to)
            }
            (I64 | U64, F64) => {
                self.wide(if from == U64 { Wide::UToDouble } else { Wide::SToDouble }, self, to)
            }
            (I64 | U64, F16 | F32) => {
                self.wide(if from == U64 { Wide::UToFloat } else { Wide::SToFloat }, self, to)
            }
            (_, F64) => self.convert(I64).convert(to),
            (_, F16 | F32) => self.unary(if from.is_unsigned() { Alu::UToFloat } else { Alu::SToFloat }, to),
            (I8 | I16 | I32, I64 | U64) => {
                self.joined(self.binary(Alu::SShr, self.emitter.uint(31), I32), to)
            }
            _ => self.bit_cast(to).narrowed(),
        }
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident [$($narrow:ident)*] [$($wide:ident)*];)*) => {$(
        impl ops::$trait for Number<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.arithmetic(other, [$(Alu::$narrow),*], [$(Wide::$wide),*], self.scalar)
            }
        }
    )*};
    ($($trait:ident $method:ident $alu:ident;)*) => {$(
        impl ops::$trait for Number<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.zip_words(other, |a, b| self.emitter.alu(Alu::$alu, &[a, b]))
            }
        }
    )*};
}

// The last three are only for integers.
operators! {
    Add add [Add Add FAdd] [Add Add FAdd];
    Sub sub [Sub Sub FSub] [Sub Sub FSub];
    Mul mul [Mul Mul FMul] [Mul Mul FMul];
    Div div [UDiv SDiv FDiv] [UDiv SDiv FDiv];
    Rem rem [URem SRem SRem] [URem SRem SRem];
    Shl shl [Shl Shl Shl] [Shl Shl Shl];
    Shr shr [UShr SShr SShr] [UShr SShr SShr];
}

operators! {
    BitAnd bitand And;
    BitOr bitor Or;
    BitXor bitxor Xor;
}

impl ops::Not for Number<'_> {
    type Output = Self;
    fn not(self) -> Self {
        self.map_words(|word| self.emitter.alu(Alu::Xor, &[word, Id::TRUE])).narrowed()
    }
}

impl ops::Neg for Number<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        if self.scalar.is_float() { self.with_sign(Alu::Xor, 1 << 31) } else { self.like(0.0) - self }
    }
}
