//! The functions of 64-bit numbers. A narrower operand or result is in the low word.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Wide {
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    Shl,
    UShr,
    SShr,
    ULess,
    SLess,
    FAdd,
    FSub,
    FMul,
    FDiv,
    FMin,
    FMax,
    FEqual,
    FLess,
    FLessEqual,
    Floor,
    Ceil,
    Trunc,
    RoundEven,
    Sqrt,
    /// A double times two to the power of an `int`.
    Ldexp,
    /// The `int` that `frexp` gives.
    Exponent,
    SToDouble,
    UToDouble,
    SToFloat,
    UToFloat,
    DoubleToInt,
    DoubleToUint,
    DoubleToFloat,
    FloatToDouble,
}

impl Wide {
    pub fn evaluate(self, [a_low, a_high, b_low, b_high]: [u32; 4]) -> [u32; 2] {
        let join = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let (a, b) = (join(a_low, a_high), join(b_low, b_high));
        let (i, j, x, y) = (a as i64, b as i64, f64::from_bits(a), f64::from_bits(b));
        let truth = |holds: bool| if holds { u64::from(u32::MAX) } else { 0 };
        let result = match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::UDiv => a.checked_div(b).unwrap_or(u64::MAX),
            Self::URem => a.checked_rem(b).unwrap_or(u64::MAX),
            Self::SDiv if j == 0 => 0,
            Self::SDiv => i.wrapping_div(j) as u64,
            Self::SRem => i.checked_rem(j).unwrap_or(0) as u64,
            Self::Shl => a.wrapping_shl(b_low),
            Self::UShr => a.wrapping_shr(b_low),
            Self::SShr => i.wrapping_shr(b_low) as u64,
            Self::ULess => truth(a < b),
            Self::SLess => truth(i < j),
            Self::FAdd => (x + y).to_bits(),
            Self::FSub => (x - y).to_bits(),
            Self::FMul => (x * y).to_bits(),
            Self::FDiv => (x / y).to_bits(),
            Self::FMin => x.min(y).to_bits(),
            Self::FMax => x.max(y).to_bits(),
            Self::FEqual => truth(x == y),
            Self::FLess => truth(x < y),
            Self::FLessEqual => truth(x <= y),
            Self::Floor => x.floor().to_bits(),
            Self::Ceil => x.ceil().to_bits(),
            Self::Trunc => x.trunc().to_bits(),
            Self::RoundEven => x.round_ties_even().to_bits(),
            Self::Sqrt => x.sqrt().to_bits(),
            Self::Ldexp => ldexp(x, b_low as i32).to_bits(),
            Self::Exponent => (exponent(x) as u32).into(),
            Self::SToDouble => (i as f64).to_bits(),
            Self::UToDouble => (a as f64).to_bits(),
            Self::SToFloat => (i as f32).to_bits().into(),
            Self::UToFloat => (a as f32).to_bits().into(),
            Self::DoubleToInt => x as i64 as u64,
            Self::DoubleToUint => x as u64,
            Self::DoubleToFloat => (x as f32).to_bits().into(),
            Self::FloatToDouble => f64::from(f32::from_bits(a_low)).to_bits(),
        };
        [result as u32, (result >> 32) as u32]
    }
}

/// In three factors, since the power itself may be past what a double holds.
fn ldexp(value: f64, power: i32) -> f64 {
    let power = power.clamp(-2200, 2200);
    let factor = |power: i32| f64::from_bits(((power + 1023) as u64) << 52);
    value * factor(power / 3) * factor(power / 3) * factor(power - power / 3 * 2)
}

fn exponent(value: f64) -> i32 {
    match value {
        _ if value == 0.0 || !value.is_finite() => 0,
        _ if value.is_subnormal() => exponent(ldexp(value, 64)) - 64,
        _ => (value.to_bits() >> 52 & 0x7ff) as i32 - 1022,
    }
}
