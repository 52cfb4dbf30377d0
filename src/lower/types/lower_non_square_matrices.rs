//! Turns each non-square matrix into an array of its columns, for GLSL ES 1.00.
//!
//! Indexing then needs no change, a uniform takes the same floats in the same order, and an
//! attribute the same locations. Arithmetic is written out column by column. The arrays are values,
//! and may be nested, so the passes for those come later.

use crate::Feature;
use crate::glsl::*;
use crate::lower::rewrite::retype::{
    OldTypes, first_use, fold_constants, operands_of, part_of_copy, retype, share_all,
};
use crate::lower::{Lowered, Lowering};

pub fn is_non_square(ty: Type) -> bool {
    ty.value().is_some_and(|shape| shape.columns > 1 && shape.columns != shape.rows)
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::NonSquareMatrices) {
        return Ok(());
    }
    let Some(span) = first_use(b, is_non_square) else { return Ok(()) };
    cx.choose(Feature::NonSquareMatrices, span)?;
    fold_constants(b, |_, ty| is_non_square(ty));
    let old = retype(b, stand_in);
    for id in b.all_expressions() {
        let operands = operands_of(b, id);
        if operands.iter().chain([&id]).any(|id| is_non_square(old.of(b, *id))) {
            b.span = b[id].span;
            b.check_growth()?;
            let mut steps = Vec::new();
            if let Some(result) = operation(b, &old, id, &operands, &mut steps) {
                let new = b.after(steps, result);
                b.replace(id, new);
            }
        }
    }
    Ok(())
}

fn stand_in(b: &mut Builder, ty: Type) -> Type {
    match ty.value().filter(|_| is_non_square(ty)) {
        Some(shape) => b.types.array(Type::vector(shape.scalar, shape.rows), u32::from(shape.columns)),
        None => ty,
    }
}

/// An expression that may be copied, with the shape that it had.
#[derive(Clone, Copy)]
struct Operand(ExprId, ValueType);

impl Operand {
    fn part(self, b: &mut Builder, position: u8) -> ExprId {
        part_of_copy(b, self.0, position)
    }

    fn column(self, b: &mut Builder, column: u8) -> Self {
        let id = if self.1.columns > 1 { self.part(b, column) } else { b.copy(self.0) };
        Self(id, ValueType { columns: 1, ..self.1 })
    }

    fn at(self, b: &mut Builder, column: u8, row: u8) -> ExprId {
        self.column(b, column).part(b, row)
    }
}

fn shared(b: &mut Builder, old: &OldTypes, operands: &[ExprId], steps: &mut Vec<ExprId>) -> Vec<Operand> {
    let ids = share_all(b, operands, steps);
    let shapes = operands.iter().map(|id| old.of(b, *id).value().expect("arithmetic is on numbers"));
    std::iter::zip(ids, shapes).map(|(id, shape)| Operand(id, shape)).collect()
}

/// What stands for `id` after `steps`, unless it works on arrays as it is.
fn operation(
    b: &mut Builder,
    old: &OldTypes,
    id: ExprId,
    operands: &[ExprId],
    steps: &mut Vec<ExprId>,
) -> Option<ExprId> {
    let shape = old.of(b, id).value()?;
    Some(match b[id].kind {
        ExprKind::Binary(BinaryOp::Comma | BinaryOp::Equal | BinaryOp::NotEqual, ..) => return None,
        ExprKind::Binary(op, ..) => {
            let both = shared(b, old, operands, steps);
            arithmetic(b, both[0], op, both[1], shape)
        }
        ExprKind::Assign(Some(op), target, value) => {
            b.pin(target, steps);
            let right = shared(b, old, &[value], steps)[0];
            let result = arithmetic(b, Operand(target, shape), op, right, shape);
            b.assign(target, result)
        }
        ExprKind::Unary(op, target) if op.writes() => {
            b.pin(target, steps);
            let before = b.copy(target);
            let before = if op.is_postfix() { b.share(before, steps) } else { before };
            let rises = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
            let one = b.number(if rises { 1 } else { -1 }, shape.scalar);
            let one = Operand(one, ValueType { columns: 1, rows: 1, ..shape });
            let after = arithmetic(b, Operand(before, shape), BinaryOp::Add, one, shape);
            let store = b.assign(target, after);
            if op.is_postfix() { b.after([store], before) } else { store }
        }
        ExprKind::Unary(op, _) => {
            let matrix = shared(b, old, operands, steps)[0];
            by_columns(b, shape, |b, column| {
                let column = matrix.part(b, column);
                b.unary(op, column)
            })
        }
        ExprKind::Builtin(builtin, _) => {
            let given = shared(b, old, operands, steps);
            match builtin {
                Builtin::Transpose => by_components(b, shape, |b, column, row| given[0].at(b, row, column)),
                _ => by_columns(b, shape, |b, column| {
                    // `outerProduct` and `matrixCompMult`
                    let (left, right) = (given[0].column(b, column).0, given[1].part(b, column));
                    b.binary(left, BinaryOp::Multiply, right)
                }),
            }
        }
        ExprKind::Construct(_) => {
            let column = Type::vector(shape.scalar, shape.rows);
            if operands.len() == usize::from(shape.columns) && operands.iter().all(|id| b[*id].ty == column) {
                return None;
            }
            let given = shared(b, old, operands, steps);
            construct(b, shape, &given)
        }
        _ => return None,
    })
}

fn by_columns(
    b: &mut Builder,
    shape: ValueType,
    mut column: impl FnMut(&mut Builder, u8) -> ExprId,
) -> ExprId {
    let columns: Vec<_> = (0..shape.columns).map(|position| column(b, position)).collect();
    let ty = stand_in(b, Type::Value(shape));
    if let [only] = columns[..] { only } else { b.construct(ty, &columns) }
}

fn by_components(
    b: &mut Builder,
    shape: ValueType,
    mut component: impl FnMut(&mut Builder, u8, u8) -> ExprId,
) -> ExprId {
    by_columns(b, shape, |b, column| {
        let components: Vec<_> = (0..shape.rows).map(|row| component(b, column, row)).collect();
        b.construct(Type::vector(shape.scalar, shape.rows), &components)
    })
}

fn arithmetic(b: &mut Builder, left: Operand, op: BinaryOp, right: Operand, shape: ValueType) -> ExprId {
    if op != BinaryOp::Multiply || left.1.rows == 1 || right.1.rows == 1 {
        by_columns(b, shape, |b, column| {
            let (left, right) = (left.part(b, column), right.part(b, column));
            b.binary(left, op, right)
        })
    } else if left.1.columns == 1 {
        by_components(b, shape, |b, _, row| {
            let operands = [b.copy(left.0), right.part(b, row)];
            b.builtin(Builtin::Dot, &operands)
        })
    } else {
        by_columns(b, shape, |b, column| {
            let term = |inner| {
                let (vector, weight) = (left.part(b, inner), right.at(b, column, inner));
                b.binary(vector, BinaryOp::Multiply, weight)
            };
            let terms: Vec<_> = (0..left.1.columns).map(term).collect();
            b.chain(BinaryOp::Add, terms)
        })
    }
}

fn construct(b: &mut Builder, shape: ValueType, given: &[Operand]) -> ExprId {
    match *given {
        [scalar] if scalar.1.rows == 1 => {
            by_components(
                b,
                shape,
                |b, column, row| {
                    if column == row { scalar.part(b, 0) } else { b.number(0, shape.scalar) }
                },
            )
        }
        [matrix] if matrix.1.columns > 1 && shape.columns > 1 => by_components(b, shape, |b, column, row| {
            if column < matrix.1.columns && row < matrix.1.rows {
                matrix.at(b, column, row)
            } else {
                b.number((column == row).into(), shape.scalar)
            }
        }),
        _ => {
            let mut components = given.iter().flat_map(|operand| {
                let ValueType { columns, rows, .. } = operand.1;
                (0..columns * rows).map(move |at| (operand, at / rows, at % rows))
            });
            by_components(b, shape, |b, _, _| {
                let (operand, column, row) = components.next().expect("a constructor has enough components");
                operand.at(b, column, row)
            })
        }
    }
}
