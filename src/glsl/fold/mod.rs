//! Evaluates constant expressions.

mod functions;
mod value;

pub use value::Value;

use super::{BinaryOp, Builder, ExprId, ExprKind, Type, UnaryOp, ValueType};
use smallvec::SmallVec;
use std::ops::{Deref, Range};
use std::rc::Rc;

type Values = SmallVec<[Value; 4]>;

/// The scalars of a constant: arrays and structs flattened, matrices by columns.
#[derive(Clone, Debug)]
pub enum Constant {
    Computed(Values),
    /// A part of a variable's value, so that indexing a large table copies nothing.
    Shared(Rc<[Value]>, Range<usize>),
}

impl Deref for Constant {
    type Target = [Value];
    fn deref(&self) -> &[Value] {
        match self {
            Self::Computed(values) => values,
            Self::Shared(values, range) => &values[range.clone()],
        }
    }
}

impl Constant {
    fn slice(&self, start: u64, length: u64) -> Option<Self> {
        let range = start as usize..(start + length) as usize;
        let part = self.get(range.clone())?;
        Some(match self {
            Self::Computed(_) => Self::Computed(part.into()),
            Self::Shared(values, own) => {
                Self::Shared(values.clone(), own.start + range.start..own.start + range.end)
            }
        })
    }
}

/// Component `at` of an operand, where a scalar stands for a whole vector.
fn component(values: &[Value], at: usize) -> Value {
    values[if values.len() == 1 { 0 } else { at }]
}

impl Builder<'_> {
    /// The value of `root`, if it is a constant expression.
    pub fn fold(&self, root: ExprId) -> Option<Constant> {
        let mut results: SmallVec<[Constant; 4]> = SmallVec::new();
        // Each entry comes up twice: to queue its operands, and with the place of their results.
        let mut work: SmallVec<[(ExprId, Option<usize>); 8]> = SmallVec::from_slice(&[(root, None)]);
        while let Some((id, first_operand)) = work.pop() {
            match first_operand {
                None if !self[id].constant || self[id].ty == Type::Error => return None,
                None => {
                    work.push((id, Some(results.len())));
                    let queued = work.len();
                    self.for_each_operand(self[id].kind, |operand| work.push((operand, None)));
                    work[queued..].reverse();
                }
                Some(first) => {
                    let result = self.fold_one(id, &results[first..])?;
                    results.truncate(first);
                    results.push(result);
                }
            }
        }
        results.pop()
    }

    /// The value of a constant scalar integer.
    pub fn fold_integer(&self, id: ExprId) -> Option<i64> {
        let is_integer = self[id].ty.is_scalar() && self[id].ty.scalar()?.is_integer();
        is_integer.then(|| self.fold(id)).flatten().map(|value| value[0].as_int())
    }

    /// `id` written out in literals, if it is a constant expression.
    pub fn folded(&mut self, id: ExprId) -> Option<ExprId> {
        if matches!(self[id].kind, ExprKind::Literal(_)) {
            return Some(id);
        }
        // The stage is refused once the pass is over.
        self.check_growth().ok()?;
        let value = self.fold(id)?;
        self.span = self[id].span;
        Some(self.constant(self[id].ty, &value))
    }

    fn fold_one(&self, id: ExprId, operands: &[Constant]) -> Option<Constant> {
        let ty = self[id].ty;
        let size = |ty: Type| self.types.contents(ty).components;
        let values: Values = match self[id].kind {
            ExprKind::Literal(value) => [value].into_iter().collect(),
            ExprKind::Variable(variable) => {
                let value = self[variable].value.clone()?;
                return Some(Constant::Shared(value.clone(), 0..value.len()));
            }
            ExprKind::Select(..) => {
                return Some(operands[if operands[0][0].as_bool() { 1 } else { 2 }].clone());
            }
            ExprKind::Binary(BinaryOp::Comma, ..) => return Some(operands[1].clone()),
            ExprKind::Index(..) => {
                let index = u32::try_from(operands[1][0].as_int()).ok()?;
                return operands[0].slice(u64::from(index) * size(ty), size(ty));
            }
            ExprKind::Member(base, position) => {
                let before = &self.types.members(self[base].ty)[..position as usize];
                return operands[0].slice(before.iter().map(|member| size(member.ty)).sum(), size(ty));
            }
            ExprKind::Swizzle(_, swizzle) => {
                swizzle.components().iter().map(|at| operands[0][usize::from(*at)]).collect()
            }
            ExprKind::Unary(op, _) => {
                let scalar = ty.scalar()?;
                let apply = |value: &Value| match (op, *value) {
                    (_, Value::Bool(value)) => Value::Bool(!value),
                    (_, Value::Float(value)) => Value::Float(-value),
                    (UnaryOp::BitNot, Value::Int(value)) => Value::Int(!value).wrap(scalar),
                    (_, Value::Int(value)) => Value::Int(value.wrapping_neg()).wrap(scalar),
                };
                operands[0].iter().map(apply).collect()
            }
            ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), ..) => {
                [Value::Bool((*operands[0] == *operands[1]) == (op == BinaryOp::Equal))].into_iter().collect()
            }
            ExprKind::Binary(op, left, right) => {
                let (a, b) = (self[left].ty.value()?, self[right].ty.value()?);
                if op == BinaryOp::Multiply && a.rows > 1 && b.rows > 1 && (a.columns > 1 || b.columns > 1) {
                    matrix_product(&operands[0], &operands[1], b)
                } else {
                    let apply =
                        |at| component(&operands[0], at).apply(op, component(&operands[1], at), a.scalar);
                    (0..size(ty) as usize).map(apply).collect()
                }
            }
            ExprKind::Construct(args) => match ty.value() {
                Some(shape) => construct(shape, operands, &self.types_of(&self[args]))?,
                None => operands.iter().flat_map(|operand| operand.iter().copied()).collect(),
            },
            ExprKind::Builtin(builtin, args) => {
                functions::evaluate(builtin, operands, self[self[args][0]].ty.value()?, ty.value()?)?
            }
            ExprKind::Assign(..) | ExprKind::Call(..) | ExprKind::Length(_) => return None,
        };
        Some(Constant::Computed(values))
    }
}

/// The linear-algebra product. A vector on the left is a matrix of one row.
fn matrix_product(left: &[Value], right: &[Value], right_shape: ValueType) -> Values {
    let inner = usize::from(right_shape.rows);
    let rows = left.len() / inner;
    let element = |at: usize| {
        let (column, row) = (at / rows, at % rows);
        let sum =
            (0..inner).map(|k| left[k * rows + row].as_float() * right[column * inner + k].as_float()).sum();
        Value::Float(sum).wrap(right_shape.scalar)
    };
    (0..rows * usize::from(right_shape.columns)).map(element).collect()
}

fn construct(shape: ValueType, operands: &[Constant], types: &[Type]) -> Option<Values> {
    let (columns, rows) = (usize::from(shape.columns), usize::from(shape.rows));
    let mut given = SmallVec::<[Value; 16]>::new();
    for (operand, ty) in operands.iter().zip(types) {
        let from = ty.scalar()?;
        given.extend(operand.iter().map(|value| value.convert(from, shape.scalar)));
    }
    let first = types[0].value()?;
    let element = |at: usize| {
        let (column, row) = (at / rows, at % rows);
        if columns == 1 || (given.len() > 1 && first.columns == 1) {
            component(&given, at)
        } else if given.len() == 1 {
            if column == row { given[0] } else { Value::Float(0.0) }
        } else if column < first.columns.into() && row < first.rows.into() {
            given[column * usize::from(first.rows) + row]
        } else {
            Value::Float(u8::from(column == row).into())
        }
    };
    Some((0..columns * rows).map(element).collect())
}
