//! Scalar constants, and arithmetic on them.

use crate::glsl::{BinaryOp, Scalar};
use half::f16;
use std::cmp::Ordering;

/// One scalar. Its width is that of the type that it belongs to, and it is always within that
/// type's range; a `uint64_t` is held by its bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
}

impl Value {
    pub fn as_float(self) -> f64 {
        match self {
            Self::Bool(value) => u8::from(value).into(),
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    pub fn as_int(self) -> i64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Int(value) => value,
            Self::Float(value) => value as i64,
        }
    }

    pub fn as_bool(self) -> bool {
        self.as_float() != 0.0
    }

    /// Unlike `==`, this tells `0.0` from `-0.0`.
    pub fn is_identical(self, other: Self) -> bool {
        self == other && self.as_float().is_sign_negative() == other.as_float().is_sign_negative()
    }

    /// Wraps or rounds a result to the width of `scalar`.
    pub fn wrap(self, scalar: Scalar) -> Self {
        let spare = 64 - scalar.bits();
        match (self, scalar) {
            (Self::Int(value), _) if scalar.is_unsigned() => {
                Self::Int(((value as u64) << spare >> spare) as i64)
            }
            (Self::Int(value), _) => Self::Int(value << spare >> spare),
            (Self::Float(value), Scalar::F32) => Self::Float((value as f32).into()),
            (Self::Float(value), Scalar::F16) => Self::Float(f16::from_f64(value).into()),
            _ => self,
        }
    }

    /// What a constructor makes of it.
    pub fn convert(self, from: Scalar, to: Scalar) -> Self {
        match to {
            Scalar::Bool => Self::Bool(self.as_bool()),
            _ if to.is_float() && from == Scalar::U64 => Self::Float(self.as_int() as u64 as f64),
            _ if to.is_float() => Self::Float(self.as_float()),
            Scalar::U64 if from.is_float() => Self::Int(self.as_float() as u64 as i64),
            _ => Self::Int(self.as_int()),
        }
        .wrap(to)
    }

    pub fn compare(self, other: Self, scalar: Scalar) -> Option<Ordering> {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) if scalar.is_unsigned() => Some((a as u64).cmp(&(b as u64))),
            (Self::Int(a), Self::Int(b)) => Some(a.cmp(&b)),
            _ => self.as_float().partial_cmp(&other.as_float()),
        }
    }

    /// `self op other`, where `self` is a `scalar`. What GLSL leaves undefined gives 0.
    pub fn apply(self, op: BinaryOp, other: Self, scalar: Scalar) -> Self {
        use BinaryOp::*;
        let holds = |test: fn(Ordering) -> bool| Self::Bool(self.compare(other, scalar).is_some_and(test));
        let (a, b) = (self.as_int(), other.as_int());
        let (x, y) = (self.as_float(), other.as_float());
        let (float, unsigned) = (scalar.is_float(), scalar.is_unsigned());
        match op {
            Comma => return other,
            Less => holds(Ordering::is_lt),
            Greater => holds(Ordering::is_gt),
            LessEqual => holds(Ordering::is_le),
            GreaterEqual => holds(Ordering::is_ge),
            Equal => Self::Bool(self == other),
            NotEqual | LogicalXor => Self::Bool(self != other),
            LogicalAnd => Self::Bool(a & b != 0),
            LogicalOr => Self::Bool(a | b != 0),
            Add if float => Self::Float(x + y),
            Subtract if float => Self::Float(x - y),
            Multiply if float => Self::Float(x * y),
            Divide if float => Self::Float(x / y),
            Add => Self::Int(a.wrapping_add(b)),
            Subtract => Self::Int(a.wrapping_sub(b)),
            Multiply => Self::Int(a.wrapping_mul(b)),
            Divide | Remainder if b == 0 => Self::Int(0),
            Divide if unsigned => Self::Int((a as u64 / b as u64) as i64),
            Remainder if unsigned => Self::Int((a as u64 % b as u64) as i64),
            Divide => Self::Int(a.wrapping_div(b)),
            Remainder => Self::Int(a.wrapping_rem(b)),
            ShiftLeft => Self::Int(a.wrapping_shl(b as u32)),
            ShiftRight if unsigned => Self::Int((a as u64).wrapping_shr(b as u32) as i64),
            ShiftRight => Self::Int(a.wrapping_shr(b as u32)),
            BitAnd => Self::Int(a & b),
            BitOr => Self::Int(a | b),
            BitXor => Self::Int(a ^ b),
        }
        .wrap(scalar)
    }
}
