//! Expressions, by their kind.

use super::values::{Item, Operands};
use super::{Importer, Operand, Result};
use crate::Feature;
use crate::glsl::*;
use crate::vulkan::bits;
use naga::{DerivativeAxis, DerivativeControl, Expression, RelationalFunction, UnaryOperator};

impl Importer<'_, '_> {
    /// The tree for `expression`, which is `result`.
    pub fn evaluate(&mut self, expression: &Expression, result: Operand) -> Result<ExprId> {
        Ok(match *expression {
            Expression::Compose { ty, ref components } => {
                let (ty, parts) = (self.value_type(ty)?, self.values(components.iter().copied())?);
                self.b.construct(ty, &parts)
            }
            Expression::Access { base, index } => {
                let (base, index) = (self.value(base)?, self.value(index)?);
                self.access(base, index)
            }
            Expression::AccessIndex { base, index } => match self.item(base)? {
                Item::Inputs(_, members) => self.b.copy(members[index as usize].expect("it is read")),
                _ => self.value(base).map(|base| self.b.part(base, index))?,
            },
            Expression::Splat { size, value } => {
                self.value(value).map(|value| self.splat(value, size.into()))?
            }
            Expression::Swizzle { size, vector, pattern } => {
                let vector = self.value(vector)?;
                self.b.pick(vector, Swizzle::new(&pattern.map(|it| it as u8)[..size as usize]))
            }
            Expression::Load { pointer } => self.value(pointer)?,
            Expression::ArrayLength(array) => {
                let array = self.value(array)?;
                let length = self.b.add(ExprKind::Length(array), Type::INT);
                self.b.cast(length, Scalar::U32)
            }
            Expression::Unary { op, expr } => match (op, self.value(expr)?) {
                (UnaryOperator::Negate, value) => self.b.unary(UnaryOp::Negate, value),
                (UnaryOperator::BitwiseNot, value) => self.b.unary(UnaryOp::BitNot, value),
                (_, value) if self.b[value].ty.is_scalar() => self.b.unary(UnaryOp::Not, value),
                (_, value) => self.call(Builtin::Not, &[value])?,
            },
            Expression::Binary { op, left, right } => {
                let (left, right) = (self.value(left)?, self.value(right)?);
                self.binary(left, op, right)?
            }
            Expression::Select { condition, accept, reject } => {
                match self.values([reject, accept, condition])? {
                    operands if self.b[operands[2]].ty.is_scalar() => {
                        self.b.select(operands[2], operands[1], operands[0])
                    }
                    operands => self.call(Builtin::Mix, &operands)?,
                }
            }
            Expression::Derivative { axis, ctrl, expr } => self.derivative(axis, ctrl, expr)?,
            Expression::Relational { fun, argument } => match (fun, self.value(argument)?) {
                (RelationalFunction::IsNan, value) => self.call_named("isnan", &[value])?,
                (RelationalFunction::IsInf, value) => self.call_named("isinf", &[value])?,
                (_, value) if self.b[value].ty.is_scalar() => value,
                (RelationalFunction::All, value) => self.call(Builtin::All, &[value])?,
                (RelationalFunction::Any, value) => self.call(Builtin::Any, &[value])?,
            },
            Expression::Math { fun, arg, arg1, arg2, arg3 } => {
                let operands = self.values([Some(arg), arg1, arg2, arg3].into_iter().flatten())?;
                self.math(fun, &operands, result)?
            }
            Expression::As { expr, target } => {
                self.value(expr).map(|value| self.conversion(value, target))?
            }
            Expression::Bitcast { expr, ty } => {
                let (value, ty) = (self.value(expr)?, self.ty(ty)?);
                bits::cast(&mut self.b, value, ty, &mut self.body.sequence)
            }
            Expression::ImageSample { .. } => self.sample(expression)?,
            Expression::ImageLoad { image, coordinate, array_index, sample, level } => {
                self.load_texel(image, coordinate, array_index, sample, level)?
            }
            Expression::ImageQuery { image, query } => self.query(image, query)?,
            _ => return self.unsupported("ray tracing or a cooperative matrix"),
        })
    }

    pub fn access(&mut self, base: ExprId, index: ExprId) -> ExprId {
        let last = self.b.part_count(self.b[base].ty).checked_sub(1).unwrap_or(i32::MAX as u32);
        // GLSL refuses a constant index that is out of bounds, and WGSL needn't know it for one.
        match self.b.fold_integer(index) {
            Some(position) => self.b.part(base, position.clamp(0, last.into()) as u32),
            None => self.b.index(base, index),
        }
    }

    /// `value`, if it is a scalar, in each of so many components.
    pub fn splat(&mut self, value: ExprId, rows: u8) -> ExprId {
        self.b.convert(value, Type::vector(self.scalar_of(value), rows))
    }

    pub fn scalar_of(&self, value: ExprId) -> Scalar {
        self.b[value].ty.scalar().expect("naga has checked that it is numeric")
    }

    pub fn rows_of(&self, value: ExprId) -> u8 {
        self.b[value].ty.value().map_or(1, |shape| shape.rows)
    }

    /// Whether `value` is a constant whose every component passes `test`.
    pub fn is_known(&self, value: ExprId, test: impl Fn(f64) -> bool) -> bool {
        self.b.fold(value).is_some_and(|scalars| scalars.iter().all(|scalar| test(scalar.as_float())))
    }

    /// The structure that a built-in function gives as `result`.
    pub fn structure(&mut self, result: Operand, parts: &[ExprId]) -> Result<ExprId> {
        let ty = self.ty(self.body.info[result].ty.handle().expect("a structure has a name"))?;
        Ok(self.b.construct(ty, parts))
    }

    pub fn call(&mut self, builtin: Builtin, operands: &[ExprId]) -> Result<ExprId> {
        if let Some(call) = self.b.try_builtin(builtin, operands) {
            return Ok(call);
        }
        // GLSL lacks some functions of halves.
        let is_half = |b: &Builder, value: &ExprId| b[*value].ty.scalar() == Some(Scalar::F16);
        if operands.iter().any(|it| is_half(&self.b, it)) {
            let widen = |it: &ExprId| if is_half(&self.b, it) { self.b.cast(*it, Scalar::F32) } else { *it };
            let operands = Operands::from_iter(operands.iter().map(widen));
            if let Some(call) = self.b.try_builtin(builtin, &operands) {
                let is_float = self.b[call].ty.scalar() == Some(Scalar::F32);
                return Ok(if is_float { self.b.cast(call, Scalar::F16) } else { call });
            }
        }
        self.unsupported(&format!(
            "this operation, which would be {},",
            self.b.describe_call(builtin, operands)
        ))
    }

    pub fn call_named(&mut self, name: &str, operands: &[ExprId]) -> Result<ExprId> {
        match Builtin::from_name(name) {
            Some(builtin) => self.call(builtin, operands),
            None => self.unsupported(&format!("this operation, which would be `{name}`,")),
        }
    }

    fn derivative(
        &mut self,
        axis: DerivativeAxis,
        control: DerivativeControl,
        operand: Operand,
    ) -> Result<ExprId> {
        let name = match axis {
            DerivativeAxis::X => "dFdx",
            DerivativeAxis::Y => "dFdy",
            DerivativeAxis::Width => "fwidth",
        };
        // WGSL promises no accuracy for the fine and coarse forms, so the plain one may stand in.
        let suffix = match control {
            DerivativeControl::Coarse if self.caps.has(Feature::DerivativeControl) => "Coarse",
            DerivativeControl::Fine if self.caps.has(Feature::DerivativeControl) => "Fine",
            _ => "",
        };
        let value = self.value(operand)?;
        self.call_named(&format!("{name}{suffix}"), &[value])
    }
}
