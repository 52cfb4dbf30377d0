//! The functions of up to three words. Each is total: what GLSL leaves undefined has some fixed value.

use super::series;
use half::f16;
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_2, LN_2, LOG2_E};

trait Word {
    fn from_word(word: u32) -> Self;
    fn to_word(self) -> u32;
}

macro_rules! words {
    ($($ty:ty: |$word:ident| $from:expr, |$own:ident| $to:expr;)*) => {$(
        impl Word for $ty {
            #[inline(always)]
            fn from_word($word: u32) -> Self { $from }
            #[inline(always)]
            fn to_word(self) -> u32 { let $own = self; $to }
        }
    )*};
}

words! {
    u32: |word| word, |own| own;
    i32: |word| word as i32, |own| own as u32;
    f32: |word| f32::from_bits(word), |own| own.to_bits();
    bool: |word| word != 0, |own| if own { u32::MAX } else { 0 };
}

/// Applies a function to many lanes. It is compiled for each function, so that its loop can use vector instructions.
pub trait Vectorise {
    /// `function` ignores all but its first `OPERANDS` arguments.
    fn apply<const OPERANDS: usize>(self, function: impl Fn(u32, u32, u32) -> u32);
    /// For the functions that gain nothing by that.
    fn apply_serially(self, alu: Alu);
}

macro_rules! body {
    ($ty:ty, $words:expr, ($($operand:ident),*) $body:expr) => {{
        let [$($operand,)* ..] = $words;
        $(let $operand = <$ty>::from_word($operand);)*
        Word::to_word($body)
    }};
}

macro_rules! functions {
    (
        vector { $($ty:ty { $($row:ident($($operand:ident),*) => $body:expr,)* })* }
        serial { $($serial_ty:ty { $($serial:ident $operands:tt => $serial_body:expr,)* })* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Alu { $($($row,)*)* $($($serial,)*)* }

        impl Alu {
            pub fn evaluate(self, words: [u32; 3]) -> u32 {
                match self {
                    $($(Self::$row => body!($ty, words, ($($operand),*) $body),)*)*
                    $($(Self::$serial => body!($serial_ty, words, $operands $serial_body),)*)*
                }
            }

            #[inline(always)]
            pub fn vectorise(self, lanes: impl Vectorise) {
                match self {
                    $($(Self::$row => lanes.apply::<{ [$(stringify!($operand)),*].len() }>(
                        #[inline(always)]
                        |a, b, c| body!($ty, [a, b, c], ($($operand),*) $body),
                    ),)*)*
                    _ => lanes.apply_serially(self),
                }
            }
        }
    };
}

functions! {
    vector {
        u32 {
            Copy(a) => a,
            Select(condition, a, b) => a & condition | b & !condition,
            // An index within an index. One that is out of range stays so.
            Offset(outer, inner, count) => if inner < count { outer.wrapping_add(inner) } else { u32::MAX },
            Add(a, b) => a.wrapping_add(b),
            Sub(a, b) => a.wrapping_sub(b),
            Mul(a, b) => a.wrapping_mul(b),
            UMulHigh(a, b) => ((u64::from(a) * u64::from(b)) >> 32) as u32,
            UDiv(a, b) => if b == 0 { u32::MAX } else { series::quotient(a, b) },
            URem(a, b) => if b == 0 { u32::MAX } else { a.wrapping_sub(series::quotient(a, b).wrapping_mul(b)) },
            And(a, b) => a & b,
            Or(a, b) => a | b,
            Xor(a, b) => a ^ b,
            Shl(a, b) => a << (b & 31),
            UShr(a, b) => a >> (b & 31),
            UMin(a, b) => a.min(b),
            UMax(a, b) => a.max(b),
            Equal(a, b) => a == b,
            NotEqual(a, b) => a != b,
            ULess(a, b) => a < b,
            ULessEqual(a, b) => a <= b,
            UToFloat(a) => a as f32,
            BitCount(a) => a.count_ones(),
        }
        i32 {
            SDiv(a, b) => if b == 0 { 0 } else { a.wrapping_div(b) },
            SRem(a, b) => a.checked_rem(b).unwrap_or(0),
            SShr(a, b) => a >> (b & 31),
            SMin(a, b) => a.min(b),
            SMax(a, b) => a.max(b),
            SLess(a, b) => a < b,
            SLessEqual(a, b) => a <= b,
            SToFloat(a) => a as f32,
        }
        f32 {
            FAdd(a, b) => a + b,
            FSub(a, b) => a - b,
            FMul(a, b) => a * b,
            FDiv(a, b) => a / b,
            // As on GPUs, a number wins over a NaN.
            FMin(a, b) => if b < a || a.is_nan() { b } else { a },
            FMax(a, b) => if a < b || a.is_nan() { b } else { a },
            FEqual(a, b) => a == b,
            FLess(a, b) => a < b,
            FLessEqual(a, b) => a <= b,
            Floor(a) => a.floor(),
            Ceil(a) => a.ceil(),
            Trunc(a) => a.trunc(),
            RoundEven(a) => a.round_ties_even(),
            Sqrt(a) => a.sqrt(),
            FToInt(a) => series::truncate(a, i32::MIN.into(), i32::MAX.into()),
            FToUint(a) => series::truncate(a, 0.0, u32::MAX.into()),
            Sin(a) => series::sin(a.into()),
            Cos(a) => series::sin(f64::from(a) + FRAC_PI_2),
            Exp(a) => series::exp2(f64::from(a) * LOG2_E),
            Exp2(a) => series::exp2(a.into()),
            Log(a) => (series::log2(a) * LN_2) as f32,
            Log2(a) => series::log2(a) as f32,
            Pow(a, b) => series::pow(a, b),
        }
    }
    serial {
        u32 {
            Reverse(a) => a.reverse_bits(),
            FindLsb(a) => if a == 0 { u32::MAX } else { a.trailing_zeros() },
            FindMsb(a) => 31 - a.leading_zeros() as i32,
            FromHalf(a) => f16::from_bits(a as u16).to_f32(),
        }
        i32 {
            SMulHigh(a, b) => ((i64::from(a) * i64::from(b)) >> 32) as i32,
        }
        f32 {
            ToHalf(a) => u32::from(f16::from_f32(a).to_bits()),
            Tan(a) => a.tan(),
            Asin(a) => a.asin(),
            Acos(a) => a.acos(),
            Atan(a) => a.atan(),
            Atan2(y, x) => y.atan2(x),
            Sinh(a) => a.sinh(),
            Cosh(a) => a.cosh(),
            Tanh(a) => a.tanh(),
            Asinh(a) => a.asinh(),
            Acosh(a) => a.acosh(),
            Atanh(a) => a.atanh(),
        }
    }
}
