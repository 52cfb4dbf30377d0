//! Works out integer expressions as polynomials.

use super::survey::ID_NAMES;
use crate::glsl::*;
use crate::plan::{Polynomial, Symbol};

/// What is known of each component of an integer or a vector of them. Those beyond the end are unknown.
pub type Integers = Vec<Option<Polynomial>>;

/// The most symbols and terms that a polynomial keeps, so that each operation takes a bounded time.
const MOST_PARTS: usize = 48;

/// The number of components, if they are integers of 32 bits.
pub fn components(ty: Type) -> Option<u8> {
    ty.value().filter(|it| matches!(it.scalar, Scalar::I32 | Scalar::U32)).map(|it| it.rows)
}

pub fn of_values(values: &[Value]) -> Integers {
    values.iter().map(|it| Some((it.as_int() as u32).into())).collect()
}

/// A component of `gl_LocalInvocationID`, in work groups of this `size`.
fn local_id(size: [u32; 3], axis: u8) -> Polynomial {
    if size[usize::from(axis)] > 1 { Symbol::Id(axis).into() } else { Polynomial::default() }
}

pub fn global_id(size: [u32; 3], axis: u8) -> Polynomial {
    Polynomial::from(Symbol::Id(3 + axis)).times(&size[usize::from(axis)].into()).plus(&local_id(size, axis))
}

/// The built-in input called `name`.
pub fn of_input(name: &str, size: [u32; 3]) -> Integers {
    let each = |component: &dyn Fn(u8) -> Polynomial| (0..3).map(|axis| Some(component(axis))).collect();
    match ID_NAMES.iter().position(|it| *it == name) {
        Some(0) => each(&|axis| local_id(size, axis)),
        Some(1) => each(&|axis| Symbol::Id(3 + axis).into()),
        Some(2) => each(&|axis| Symbol::Groups(axis).into()),
        Some(3) => each(&|axis| global_id(size, axis)),
        Some(_) => {
            let digit = |sum: Polynomial, axis: u8| {
                sum.times(&size[usize::from(axis)].into()).plus(&local_id(size, axis))
            };
            vec![Some((0..3).rev().fold(Polynomial::default(), digit))]
        }
        None => Integers::new(),
    }
}

/// `left op right`, in each of so many components. A scalar serves for all.
pub fn operate(rows: u8, left: &Integers, op: BinaryOp, right: &Integers) -> Integers {
    let component = |at: usize| {
        let [left, right] = [left, right].map(|it| it.get(if it.len() == 1 { 0 } else { at })?.as_ref());
        let (left, right) = (left?, right?);
        let result = match op {
            BinaryOp::Add => left.plus(right),
            BinaryOp::Subtract => left.minus(right),
            BinaryOp::Multiply => left.times(right),
            BinaryOp::ShiftLeft => left.times(&1_u32.checked_shl(right.as_constant()?)?.into()),
            _ => return None,
        };
        (result.terms().map(|term| 1 + term.0.len()).sum::<usize>() <= MOST_PARTS).then_some(result)
    };
    (0..rows.into()).map(component).collect()
}

/// The value of an operation that changes nothing and has so many `rows`, given those of its operands.
pub fn of_operation<'v>(
    b: &Builder,
    id: ExprId,
    rows: u8,
    value: impl Fn(ExprId) -> &'v Integers,
) -> Integers {
    let at = |operand, position: usize| value(operand).get(position).cloned().flatten();
    match b[id].kind {
        ExprKind::Literal(literal) => of_values(&[literal]),
        ExprKind::Unary(UnaryOp::Negate, operand) => {
            operate(rows, &of_values(&[Value::Int(0)]), BinaryOp::Subtract, value(operand))
        }
        ExprKind::Binary(
            op @ (BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::ShiftLeft),
            left,
            right,
        ) => operate(rows, value(left), op, value(right)),
        ExprKind::Swizzle(base, picked) => {
            picked.components().iter().map(|it| at(base, usize::from(*it))).collect()
        }
        ExprKind::Index(base, index) if components(b[base].ty).is_some() => {
            vec![b.as_integer(index).and_then(|position| at(base, position as usize))]
        }
        _ if b[id].constant => b.fold(id).map_or_else(Integers::new, |values| of_values(&values)),
        ExprKind::Construct(args) => {
            let count = |operand: ExprId| b.types.contents(b[operand].ty).components as usize;
            let all = b[args]
                .iter()
                .flat_map(|operand| (0..count(*operand)).map(|position| at(*operand, position)));
            Vec::from_iter(all).into_iter().cycle().take(rows.into()).collect()
        }
        _ => Integers::new(),
    }
}
