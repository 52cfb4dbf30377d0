//! Built-in functions that naga expands wrongly, or into more than the target needs to have.

use crate::Feature;
use crate::wgsl::copy::{Body, Expr, Result};
use naga::BinaryOperator as Op;
use naga::{
    DerivativeAxis, DerivativeControl, Expression, MathFunction, RelationalFunction, Scalar, ScalarKind,
};
use smallvec::SmallVec;

impl Body<'_, '_, '_> {
    /// Copies `call`, whose arguments are `first` and those of `rest`.
    pub fn built_in_function(
        &mut self,
        call: Expr,
        fun: MathFunction,
        first: Expr,
        rest: [Option<Expr>; 3],
    ) -> Result<Expr> {
        use MathFunction as F;
        let originals: SmallVec<[Expr; 4]> = [first].into_iter().chain(rest.into_iter().flatten()).collect();
        let arguments = originals.iter().map(|&a| self.get(a)).collect::<Result<SmallVec<[Expr; 4]>>>()?;
        let shape = self.shape_of(first);
        match (fun, shape) {
            // naga takes the signed absolute value.
            (F::Abs, Some((_, Scalar { kind: ScalarKind::Uint, .. }))) => return Ok(arguments[0]),
            // The signed form would need `mix` of integers.
            (F::CountLeadingZeros, Some((size, Scalar::I32))) => {
                let bits = self.convert(arguments[0], Scalar::U32);
                let count = self.math(fun, &[bits]);
                return Ok(self.bitcast(count, size, Scalar::I32));
            }
            // naga leaves out the parentheses around this.
            (F::Pack4xU8 | F::Pack4xU8Clamp, _) => {
                let packed = self.math(fun, &arguments);
                return Ok(self.bake(packed));
            }
            (F::SmoothStep, Some(_)) if !self.are_in_order(originals[0], originals[1]) => {
                return Ok(self.smoothstep(call, &arguments));
            }
            (F::Modf | F::Frexp, _) => {
                if let Some(result) = self.info[call].ty.handle() {
                    self.copier.ty(result, self.span)?;
                }
            }
            _ => {}
        }
        Ok(self.math(fun, &arguments))
    }

    fn are_in_order(&self, low: Expr, high: Expr) -> bool {
        let highest_low = self.known_components(low).and_then(|low| low.into_iter().reduce(f64::max));
        highest_low.is_some_and(|low| self.is_known(high, |high| low < high))
    }

    /// WGSL lets the edges come in either order, and GLSL doesn't.
    fn smoothstep(&mut self, call: Expr, arguments: &[Expr]) -> Expr {
        let scalar = self.type_of(call).scalar().unwrap_or(Scalar::F32);
        let (from, to, x) = (self.bake(arguments[0]), arguments[1], arguments[2]);
        let (covered, whole) = (self.binary(x, Op::Subtract, from), self.binary(to, Op::Subtract, from));
        let fraction = self.binary(covered, Op::Divide, whole);
        let t = self.math(MathFunction::Saturate, &[fraction]);
        let size = self.shape_of(call).and_then(|(size, _)| size);
        let (two, three) = (self.number(2, (None, scalar)), self.number(3, (size, scalar)));
        let (twice, square) = (self.binary(two, Op::Multiply, t), self.binary(t, Op::Multiply, t));
        let rest = self.binary(three, Op::Subtract, twice);
        self.binary(square, Op::Multiply, rest)
    }

    /// GLSL has `all` and `any` only for vectors.
    pub fn relational(&mut self, fun: RelationalFunction, original: Expr) -> Result<Expr> {
        let argument = self.get(original)?;
        Ok(match self.shape_of(original) {
            Some((None, Scalar::BOOL)) => argument,
            _ => self.add(Expression::Relational { fun, argument }),
        })
    }

    /// WGSL promises no accuracy for the fine and coarse forms, so the plain one may stand in.
    pub fn derivative(
        &mut self,
        axis: DerivativeAxis,
        ctrl: DerivativeControl,
        original: Expr,
    ) -> Result<Expr> {
        let ctrl =
            if self.copier.caps.has(Feature::DerivativeControl) { ctrl } else { DerivativeControl::None };
        let expr = self.get(original)?;
        Ok(self.add(Expression::Derivative { axis, ctrl, expr }))
    }
}
