//! Operators and conversions.
//!
//! In WGSL, `x / 0` and `i32::MIN / -1` are `x`, with a remainder of 0; a shift count is taken
//! modulo the width; and a float saturates when it becomes an integer. A constant operand that
//! can't go wrong costs nothing.

use super::declarations::scalar;
use super::values::Operands;
use super::{Importer, Result};
use crate::Feature;
use crate::glsl::*;
use BinaryOp::*;
use naga::BinaryOperator as Op;

impl Importer<'_, '_> {
    pub fn binary(&mut self, mut left: ExprId, op: Op, mut right: ExprId) -> Result<ExprId> {
        let scalar = self.scalar_of(left);
        let op = match op {
            Op::Add => Add,
            Op::Subtract => Subtract,
            Op::Multiply => Multiply,
            Op::Divide => Divide,
            Op::Modulo => Remainder,
            Op::And | Op::LogicalAnd if scalar == Scalar::Bool => {
                return self.relate(left, LogicalAnd, right);
            }
            Op::InclusiveOr | Op::LogicalOr if scalar == Scalar::Bool => {
                return self.relate(left, LogicalOr, right);
            }
            Op::And | Op::LogicalAnd => BitAnd,
            Op::InclusiveOr | Op::LogicalOr => BitOr,
            Op::ExclusiveOr => BitXor,
            Op::ShiftLeft => ShiftLeft,
            Op::ShiftRight => ShiftRight,
            Op::Equal => return self.relate(left, Equal, right),
            Op::NotEqual => return self.relate(left, NotEqual, right),
            Op::Less => return self.relate(left, Less, right),
            Op::LessEqual => return self.relate(left, LessEqual, right),
            Op::Greater => return self.relate(left, Greater, right),
            Op::GreaterEqual => return self.relate(left, GreaterEqual, right),
        };
        if op.result(self.b[left].ty, self.b[right].ty).is_none()
            && (op, scalar.is_float()) != (Remainder, true)
        {
            return self.unsupported("this operation");
        }
        if op.is_shift() && !self.is_known(right, |count| count < scalar.bits().into()) {
            right = self.with_number(right, BitAnd, i64::from(scalar.bits()) - 1);
        }
        let divides = matches!(op, Divide | Remainder) && scalar.is_integer();
        if divides && !self.is_known(right, |divisor| divisor != 0.0 && divisor != -1.0) {
            (left, right) = self.safe_division(left, right)?;
        }
        if op != Remainder || scalar.is_unsigned() {
            return Ok(self.b.binary(left, op, right));
        }
        // GLSL's `%` is undefined for negative operands.
        let ([left, dividend], [right, divisor]) = (self.copies(left), self.copies(right));
        let mut quotient = self.b.binary(dividend, Divide, divisor);
        if scalar.is_float() {
            quotient = self.call(Builtin::Trunc, &[quotient])?;
        }
        let product = self.b.binary(right, Multiply, quotient);
        Ok(self.b.binary(left, Subtract, product))
    }

    /// `value op number`
    pub fn with_number(&mut self, value: ExprId, op: BinaryOp, number: i64) -> ExprId {
        let number = self.b.number(number, self.scalar_of(value));
        self.b.binary(value, op, number)
    }

    /// A comparison or a logical operation, component by component.
    fn relate(&mut self, left: ExprId, op: BinaryOp, right: ExprId) -> Result<ExprId> {
        if self.b[left].ty.is_scalar() {
            return Ok(self.b.binary(left, op, right));
        } else if let Some(builtin) = crate::vulkan::code::comparison(op) {
            return self.call(builtin, &[left, right]);
        }
        let (ty, pairs) = (self.b[left].ty, std::iter::zip(self.components(left), self.components(right)));
        let parts = Operands::from_iter(pairs.map(|(left, right)| self.b.binary(left, op, right)));
        Ok(self.b.construct(ty, &parts))
    }

    /// The operands, with 1 for the divisor where the quotient would be undefined. Sums of converted conditions pick
    /// it, since choosing between integer vectors would need GLSL 4.50.
    fn safe_division(&mut self, mut dividend: ExprId, divisor: ExprId) -> Result<(ExprId, ExprId)> {
        let (scalar, rows) = (self.scalar_of(divisor), self.rows_of(dividend).max(self.rows_of(divisor)));
        let is = |this: &mut Self, value, number| {
            let number = this.b.number(number, scalar);
            let (value, number) = (this.splat(value, rows), this.splat(number, rows));
            this.relate(value, Equal, number).map(|equal| this.b.cast(equal, scalar))
        };
        let [divisor, first, second] = self.copies(divisor);
        let mut step = is(self, first, 0)?;
        // Without 32-bit integers there is no such dividend.
        if !scalar.is_unsigned() && self.caps.has(Feature::Integers) {
            let again;
            [dividend, again] = self.copies(dividend);
            let (is_least, is_minus_one) =
                (is(self, again, -1 << (scalar.bits() - 1))?, is(self, second, -1)?);
            let overflows = self.b.binary(is_least, Multiply, is_minus_one);
            let twice = self.with_number(overflows, Multiply, 2);
            step = self.b.binary(step, Add, twice);
        }
        Ok((dividend, self.b.binary(divisor, Add, step)))
    }

    pub fn conversion(&mut self, mut value: ExprId, target: naga::Scalar) -> ExprId {
        let (from, to) = (self.scalar_of(value), scalar(target));
        if from.is_float() && to.is_integer() && self.caps.has(Feature::Integers) {
            let wide = if from == Scalar::F64 { naga::Scalar::F64 } else { naga::Scalar::F32 };
            let (least, most) = naga::proc::min_max_float_representable_by(wide, target);
            let operands = [self.b.cast(value, scalar(wide)), self.literal(least), self.literal(most)];
            value = self.b.builtin(Builtin::Clamp, &operands);
        }
        self.b.cast(value, to)
    }
}
