//! Defines the operators and conversions that GLSL leaves undefined.
//!
//! In WGSL, `x / 0` and `i32::MIN / -1` are `x`, with a remainder of 0; a shift count is taken
//! modulo the width; and a float saturates when it becomes an integer. A constant operand that
//! can't go wrong costs nothing.

use crate::Feature;
use crate::wgsl::copy::{Body, Expr, Result};
use naga::BinaryOperator as Op;
use naga::{Expression, Literal, MathFunction, Scalar, ScalarKind, VectorSize};

impl Body<'_, '_, '_> {
    pub fn binary_operation(&mut self, op: Op, original_left: Expr, original_right: Expr) -> Result<Expr> {
        let (left, mut right) = (self.get(original_left)?, self.get(original_right)?);
        let Some(shape @ (size, scalar)) = self.shape_of(original_right) else {
            return Ok(self.binary(left, op, right));
        };
        match (op, scalar.kind) {
            (Op::Divide | Op::Modulo, ScalarKind::Sint | ScalarKind::Uint)
                if !self.is_known(original_right, |divisor| divisor != 0.0 && divisor != -1.0) =>
            {
                let dividend_size = self.shape_of(original_left).and_then(|(size, _)| size);
                right = self.safe_divisor((left, dividend_size), (right, size), scalar);
            }
            (Op::ShiftLeft | Op::ShiftRight, _) => {
                let width = self.type_of(original_left).scalar_width().unwrap_or(4) * 8;
                if !self.is_known(original_right, |count| count < width.into()) {
                    let mask = self.number(width - 1, shape);
                    right = self.binary(right, Op::And, mask);
                }
            }
            // naga writes these operands several times over, which compounds along a chain.
            (Op::Modulo, ScalarKind::Float) => _ = (self.bake(left), self.bake(right)),
            (Op::And | Op::LogicalAnd | Op::InclusiveOr | Op::LogicalOr, ScalarKind::Bool)
                if size.is_some() =>
            {
                let op = if matches!(op, Op::And | Op::LogicalAnd) { Op::And } else { Op::InclusiveOr };
                let (left, right) = (self.bake(left), self.bake(right));
                return Ok(self.binary(left, op, right));
            }
            _ => {}
        }
        Ok(self.binary(left, op, right))
    }

    /// The divisor, or 1 where the quotient would be undefined. Sums of converted conditions pick
    /// it, since choosing between integer vectors would need GLSL 4.50.
    fn safe_divisor(
        &mut self,
        dividend: (Expr, Option<VectorSize>),
        divisor: (Expr, Option<VectorSize>),
        scalar: Scalar,
    ) -> Expr {
        let size = dividend.1.or(divisor.1);
        let spread = |body: &mut Self, (value, own): (Expr, Option<VectorSize>)| match (own, size) {
            (None, Some(size)) => body.add(Expression::Splat { size, value }),
            _ => body.bake(value),
        };
        let is = |body: &mut Self, value, literal| {
            let literal = body.literal(literal, size);
            let equal = body.binary(value, Op::Equal, literal);
            body.convert(equal, scalar)
        };
        let divisor = spread(self, divisor);
        let mut step = is(self, divisor, Literal::zero(scalar).expect("integers have a zero"));
        let extremes = match scalar {
            // Without 32-bit integers there is no such dividend.
            Scalar::I32 if self.copier.caps.has(Feature::Integers) => {
                Some((Literal::I32(i32::MIN), Literal::I32(-1)))
            }
            Scalar::I16 => Some((Literal::I16(i16::MIN), Literal::I16(-1))),
            _ => None,
        };
        if let Some((least, minus_one)) = extremes {
            let dividend = spread(self, dividend);
            let (is_least, is_minus_one) = (is(self, dividend, least), is(self, divisor, minus_one));
            let overflows = self.binary(is_least, Op::Multiply, is_minus_one);
            let two = self.number(2, (None, scalar));
            let overflow_step = self.binary(overflows, Op::Multiply, two);
            step = self.binary(step, Op::Add, overflow_step);
        }
        self.binary(divisor, Op::Add, step)
    }

    pub fn conversion(&mut self, original: Expr, target: Scalar) -> Result<Expr> {
        let mut value = self.get(original)?;
        let widened = self.copier.scalar(target, self.span)?;
        let Some((size, from)) = self.shape_of(original) else {
            return Ok(self.convert(value, widened));
        };
        let saturates =
            from.kind == ScalarKind::Float && matches!(target.kind, ScalarKind::Sint | ScalarKind::Uint);
        if saturates && self.copier.caps.has(Feature::Integers) {
            let (least, most) = naga::proc::min_max_float_representable_by(super::half::widen(from), target);
            let (least, most) = (self.literal(least, size), self.literal(most, size));
            value = self.math(MathFunction::Clamp, &[value, least, most]);
        }
        if super::half::widen(from) != widened {
            value = self.convert(value, widened);
        }
        Ok(if target == Scalar::F16 && from != Scalar::F16 && from != Scalar::BOOL {
            self.round_to_half(value)
        } else {
            value
        })
    }
}
