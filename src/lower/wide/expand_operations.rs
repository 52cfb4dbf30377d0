//! Rewrites what is done to 64-bit numbers in terms of a few operations on single ones.
//!
//! Afterwards a vector or a matrix is only assigned, passed, chosen, indexed, or built from exactly its parts. Operators
//! and built-ins become calls, so their operands are still evaluated once and in order. The functions that they call are
//! in the same types, and are expanded in their turn.

use super::{Lacking, feature_of};
use crate::glsl::Builtin::*;
use crate::glsl::*;
use crate::lower::rewrite::plain_writes::{make_writes_plain, pin, swizzle_in};
use crate::lower::rewrite::retype::{operands_of, parameter, part_of_copy, share_all};
use crate::lower::{Lowered, Lowering};
use smallvec::SmallVec;

const COMMON: &str = include_str!("../../../shaders/wide/common.glsl");
const GEOMETRIC: &str = include_str!("../../../shaders/wide/geometric.glsl");
const MATRICES: &str = include_str!("../../../shaders/wide/matrices.glsl");

/// What a function does to each part of its arguments.
#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Unary(UnaryOp),
    Binary(BinaryOp),
    Builtin(Builtin),
    /// `==`, with one result for all the parts.
    Equality,
}

struct Expander<'e, 'a> {
    cx: &'e mut Lowering<'a>,
    lacking: Lacking,
    functions: Vec<(Operation, SmallVec<[Type; 4]>, FunctionId)>,
}

pub fn run(b: &mut Builder, cx: &mut Lowering, lacking: Lacking) -> Lowered {
    make_writes_plain(b, |b, place| lacking.is(b[place].ty) && swizzle_in(b, place).is_some());
    let (mut expander, mut has_changed) = (Expander { cx, lacking, functions: Vec::new() }, true);
    while std::mem::take(&mut has_changed) {
        for id in b.all_expressions() {
            let mut steps = Vec::new();
            b.span = b[id].span;
            if let Some(result) = expander.expand(b, id, &mut steps)? {
                let new = b.after(steps, result);
                b.replace(id, new);
                b.check_growth()?;
                has_changed = true;
            }
        }
    }
    Ok(())
}

impl Expander<'_, '_> {
    /// What stands for `id` after `steps`, unless it stays.
    fn expand(
        &mut self,
        b: &mut Builder,
        id: ExprId,
        steps: &mut Vec<ExprId>,
    ) -> Result<Option<ExprId>, Problem> {
        use BinaryOp::*;
        let (Expr { kind, ty, .. }, lacking) = (b[id], self.lacking);
        if let ExprKind::Binary(op @ (Equal | NotEqual), left, right) = kind {
            // Integers are equal if their words are. Doubles have two zeros, and NaN.
            let has_doubles = Lacking { integers: false, ..lacking }.is_in(b[left].ty, b.types);
            return Ok((has_doubles && !b[left].ty.is_scalar()).then(|| {
                let equal = self.by_parts(b, Operation::Equality, &[left, right], ty);
                if op == Equal { equal } else { b.unary(UnaryOp::Not, equal) }
            }));
        }
        let operands = operands_of(b, id);
        let types = b.types_of(&operands);
        let Some(wide) = types.iter().copied().chain([ty]).find(|ty| lacking.is(*ty)) else {
            return Ok(None);
        };
        Ok(Some(match kind {
            ExprKind::Assign(Some(op), target, value) => {
                pin(b, target, steps);
                let before = b.copy(target);
                let after = b.binary(before, op, value);
                b.assign(target, after)
            }
            ExprKind::Unary(op, target) if op.writes() => {
                pin(b, target, steps);
                let before = b.copy(target);
                let before = if op.is_postfix() { b.share(before, steps) } else { before };
                let rises = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
                let (again, one) = (b.copy(before), b.number(1, ty.scalar().expect("it is a number")));
                let after = b.binary(again, if rises { Add } else { Subtract }, one);
                let store = b.assign(target, after);
                if op.is_postfix() { b.after([store], before) } else { store }
            }
            ExprKind::Binary(op, left, right) if op.is_shift() && lacking.is(types[1]) => {
                let count = b.cast(right, Scalar::I32);
                b.binary(left, op, count)
            }
            ExprKind::Binary(Multiply, ..)
                if types.iter().any(|it| it.is_matrix()) && !types.iter().any(|it| it.is_scalar()) =>
            {
                self.routine(b, MATRICES, "product", &operands, ty)
            }
            ExprKind::Binary(op, ..) if op != Comma && !ty.is_scalar() => {
                self.by_parts(b, Operation::Binary(op), &operands, ty)
            }
            ExprKind::Unary(op, _) if !ty.is_scalar() => {
                self.by_parts(b, Operation::Unary(op), &operands, ty)
            }
            ExprKind::Swizzle(_, picked) if !ty.is_scalar() => {
                let base = share_all(b, &operands, steps)[0];
                let components =
                    Vec::from_iter(picked.components().iter().map(|at| part_of_copy(b, base, *at)));
                b.construct(ty, &components)
            }
            ExprKind::Construct(_) => {
                return Ok(ty.value().and_then(|it| construct(b, it, &operands, steps)));
            }
            ExprKind::Builtin(builtin, _) => return self.builtin(b, builtin, &operands, ty, wide),
            _ => return Ok(None),
        }))
    }

    fn builtin(
        &mut self,
        b: &mut Builder,
        builtin: Builtin,
        operands: &[ExprId],
        ty: Type,
        wide: Type,
    ) -> Result<Option<ExprId>, Problem> {
        let comparison = match builtin {
            LessThan => Some(BinaryOp::Less),
            LessThanEqual => Some(BinaryOp::LessEqual),
            GreaterThan => Some(BinaryOp::Greater),
            GreaterThanEqual => Some(BinaryOp::GreaterEqual),
            Equal => Some(BinaryOp::Equal),
            NotEqual => Some(BinaryOp::NotEqual),
            _ => None,
        };
        Ok(Some(match builtin {
            _ if builtin.name().starts_with("subgroup") => {
                return Err(self.cx.missing(feature_of(wide), b.span));
            }
            UnpackDouble2x32 | UnpackInt2x32 | UnpackUint2x32 => return Ok(None),
            Dot | Length | Distance | Normalize | Cross | FaceForward | Reflect | Refract => {
                self.routine(b, GEOMETRIC, builtin.name(), operands, ty)
            }
            OuterProduct | Transpose | Determinant | Inverse => {
                self.routine(b, MATRICES, builtin.name(), operands, ty)
            }
            MatrixCompMult => self.by_parts(b, Operation::Binary(BinaryOp::Multiply), operands, ty),
            _ if !ty.is_scalar() => self.by_parts(
                b,
                comparison.map_or(Operation::Builtin(builtin), Operation::Binary),
                operands,
                ty,
            ),
            Min | Max | Clamp | Mix | Sign | Fract | Mod | Modf | Step | SmoothStep | InverseSqrt | Fma => {
                let name = format!("glfit_{}", builtin.name());
                self.cx.call_routine(b, COMMON, &name, &[("T", &ty.keyword())], operands)
            }
            _ => return Ok(None),
        }))
    }

    fn routine(
        &mut self,
        b: &mut Builder,
        text: &str,
        name: &str,
        operands: &[ExprId],
        result: Type,
    ) -> ExprId {
        let (first, last) = (b[operands[0]].ty, b[operands[operands.len() - 1]].ty);
        let (shape, own) = (first.value().expect("it is of numbers"), format!("FOR_{name}"));
        let defines = [
            ("A", first.keyword()),
            ("B", last.keyword()),
            ("RESULT", result.keyword()),
            ("COLUMNS", shape.columns.to_string()),
            ("ROWS", shape.rows.to_string()),
            ("PARTS", b.part_count(result).to_string()),
            ("IS_MATRIX", u8::from(result.is_matrix()).to_string()),
            (&own, String::new()),
        ];
        let defines = defines.each_ref().map(|(name, value)| (*name, value.as_str()));
        self.cx.call_routine(b, text, &format!("glfit_{name}"), &defines, operands)
    }

    fn by_parts(
        &mut self,
        b: &mut Builder,
        operation: Operation,
        operands: &[ExprId],
        result: Type,
    ) -> ExprId {
        let types = b.types_of(operands);
        let known = self.functions.iter().find(|it| it.0 == operation && it.1 == types).map(|it| it.2);
        let function = known.unwrap_or_else(|| {
            let function = for_each_part(b, operation, &types, result);
            self.functions.push((operation, types, function));
            function
        });
        b.call(function, operands)
    }
}

/// A function that applies `operation` to each part of its arguments. A scalar stands for each of its parts.
///
/// The components of a vector are written out, since llvmpipe ends every loop once an invocation has made 65,535 rounds
/// in all. Columns and elements are a loop, to keep the code short.
fn for_each_part(b: &mut Builder, operation: Operation, types: &[Type], result: Type) -> FunctionId {
    let parameters = Vec::from_iter(types.iter().enumerate().map(|(position, ty)| {
        let is_out =
            matches!(operation, Operation::Builtin(it) if it.written(types[0]).any(|at| at == position));
        parameter(b, "glfit_p", *ty, if is_out { Direction::Out } else { Direction::In })
    }));
    let apply = |b: &mut Builder, part: &dyn Fn(&mut Builder, ExprId) -> ExprId| {
        let operands = Vec::from_iter(parameters.iter().map(|id| {
            let whole = b.var(*id);
            if b[whole].ty.is_scalar() { whole } else { part(b, whole) }
        }));
        match operation {
            Operation::Unary(op) => b.unary(op, operands[0]),
            Operation::Binary(op) => b.binary(operands[0], op, operands[1]),
            Operation::Builtin(builtin) => b.builtin(builtin, &operands),
            Operation::Equality => b.binary(operands[0], BinaryOp::Equal, operands[1]),
        }
    };
    let whole = if operation == Operation::Equality { types[0] } else { result };
    let count = b.part_count(whole);
    let body = if operation == Operation::Equality && (whole.is_matrix() || whole.is_array()) {
        let (local, start) = (b.new_local("glfit_equal", result), b.boolean(true));
        let repeat = b.count_to(count, |b, counter| {
            let equal = apply(b, &|b, whole| {
                let index = b.var(counter);
                b.index(whole, index)
            });
            let so_far = b.var(local);
            let both = b.binary(equal, BinaryOp::LogicalAnd, so_far);
            vec![Stmt::Expr(b.store(local, both))]
        });
        vec![Stmt::Declare(local, Some(start)), repeat, Stmt::Return(Some(b.var(local)))]
    } else if whole.is_matrix() {
        // Each round works on the first column and moves the others down. Mesa would unroll a loop that indexed them.
        let (local, start) = (b.new_local("glfit_result", result), b.zero(result));
        let repeat = b.count_to(count, |b, _| {
            let column = apply(b, &|b, whole| b.part(whole, 0));
            let mut body = vec![move_down(b, local, column)];
            for matrix in parameters.iter().zip(types).filter(|it| it.1.is_matrix()).map(|it| *it.0) {
                let first = b.part_of(matrix, 0);
                body.push(move_down(b, matrix, first));
            }
            body
        });
        vec![Stmt::Declare(local, Some(start)), repeat, Stmt::Return(Some(b.var(local)))]
    } else {
        let parts = Vec::from_iter((0..count).map(|position| apply(b, &|b, whole| b.part(whole, position))));
        let value = match (operation, whole) {
            (Operation::Equality, Type::Struct(_)) => b.chain(BinaryOp::LogicalAnd, parts),
            (Operation::Equality, _) => {
                let each = b.construct(whole.with_scalar(Scalar::Bool), &parts);
                b.builtin(All, &[each])
            }
            _ => b.construct(result, &parts),
        };
        vec![Stmt::Return(Some(value))]
    };
    b.new_function("glfit_each", parameters, result, body)
}

/// Drops the first column of `matrix`, and gives it a new `last` one.
fn move_down(b: &mut Builder, matrix: VarId, last: ExprId) -> Stmt {
    let ty = b[matrix].ty;
    let columns = Vec::from_iter((1..b.part_count(ty)).map(|column| b.part_of(matrix, column)).chain([last]));
    let moved = b.construct(ty, &columns);
    Stmt::Expr(b.store(matrix, moved))
}

/// A constructor of `shape` in terms of conversions of scalars, unless it is one, or takes exactly its parts.
fn construct(
    b: &mut Builder,
    shape: ValueType,
    operands: &[ExprId],
    steps: &mut Vec<ExprId>,
) -> Option<ExprId> {
    let (ty, first) = (Type::Value(shape), b[operands[0]].ty);
    let part = b.types.indexed(ty).map(|array| array.element);
    let has_parts =
        operands.len() == b.part_count(ty) as usize && operands.iter().all(|id| Some(b[*id].ty) == part);
    if operands.len() == 1 && first == ty {
        return Some(operands[0]);
    } else if has_parts || ty.is_scalar() && first.is_scalar() && operands.len() == 1 {
        return None;
    }
    let is_one_scalar = operands.len() == 1 && first.is_scalar();
    let operands = if is_one_scalar { vec![b.cast(operands[0], shape.scalar)] } else { operands.to_vec() };
    let given = Vec::from_iter(
        share_all(b, &operands, steps).into_iter().filter_map(|id| Some((id, b[id].ty.value()?))),
    );
    let mut in_order = given
        .iter()
        .flat_map(|&(id, own)| (0..own.columns * own.rows).map(move |at| (id, at / own.rows, at % own.rows)));
    let columns = Vec::from_iter((0..shape.columns).map(|column| {
        let components = Vec::from_iter((0..shape.rows).map(|row| {
            let source = match given[0] {
                (id, _) if is_one_scalar => (column == row || shape.columns == 1).then_some((id, 0, 0)),
                (id, own) if own.columns > 1 && shape.columns > 1 => {
                    (column < own.columns && row < own.rows).then_some((id, column, row))
                }
                _ => in_order.next(),
            };
            let Some((id, own_column, own_row)) = source else {
                return b.number((column == row).into(), shape.scalar);
            };
            let vector = if b[id].ty.is_matrix() { part_of_copy(b, id, own_column) } else { id };
            let component = part_of_copy(b, vector, own_row);
            b.cast(component, shape.scalar)
        }));
        if shape.rows == 1 {
            components[0]
        } else {
            b.construct(Type::vector(shape.scalar, shape.rows), &components)
        }
    }));
    Some(if shape.columns == 1 { columns[0] } else { b.construct(ty, &columns) })
}
