//! Gives GLSL 1.20 and ES 1.00 the part of integer arithmetic that their `int` can do exactly.
//!
//! `%` becomes a division. `uint` becomes `int` if every value in the stage provably fits, as
//! counters and indices do; then a shift by a constant is a product or a quotient, and a mask of low
//! bits is a remainder. Any other `uint` might wrap, and is refused.

use crate::glsl::*;
use crate::lower::analysis::value_ranges::{self, Bounds};
use crate::lower::rewrite::retype::{first_use, fold_constants, retype, share_all};
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};

fn is_unsigned(ty: Type) -> bool {
    ty.scalar() == Some(Scalar::U32)
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::SmallIntegers) {
        return Ok(());
    }
    let needs_integers = |e: &Expr| match e.kind {
        ExprKind::Binary(op, ..) | ExprKind::Assign(Some(op), ..) => op.needs_integers(),
        kind => matches!(kind, ExprKind::Unary(UnaryOp::BitNot, _)),
    };
    if first_use(b, is_unsigned).is_some() || !b.find(needs_integers).is_empty() {
        fold_constants(b, |_, ty| ty.scalar().is_some_and(Scalar::is_integer));
    }
    if let Some(span) = first_use(b, is_unsigned) {
        match unproven(b, cx) {
            None => cx.choose(Feature::SmallIntegers, span).map(|_| make_signed(b, cx))?,
            Some(_) if cx.caps.has(Feature::Integers) => {}
            Some(span) => {
                let note =
                    "a `uint` works here only where it is plain that it stays small, as a loop counter does";
                return Err(cx.missing(Feature::Integers, span).note(note));
            }
        }
    }
    let is_remainder = |e: &Expr| {
        matches!(
            e.kind,
            ExprKind::Binary(BinaryOp::Remainder, ..) | ExprKind::Assign(Some(BinaryOp::Remainder), ..)
        )
    };
    for id in b.find(is_remainder) {
        cx.choose(Feature::SmallIntegers, b[id].span)?;
        lower_remainder(b, id);
    }
    Ok(())
}

/// The place of a `uint` that an `int` might not stand for.
fn unproven(b: &Builder, cx: &Lowering) -> Option<Span> {
    // glfit's own uniforms may have members that are never read.
    let is_shared = |v: &Variable| v.storage.is_interface() && v.origin != Origin::Helper;
    if let Some(id) = b.globals_where(|v| is_shared(v) && b.types.holds(v.ty, &is_unsigned)).first() {
        return Some(b[*id].span);
    }
    let bits = if b.stage == Stage::Fragment && !cx.caps.fragment_highp() { 10 } else { 16 };
    let (fitting, mut bounds) = (Bounds(0.0, f64::from((1 << bits) - 1)), value_ranges::of_expressions(b));
    let expressions = b.all_expressions();
    for id in &expressions {
        if let ExprKind::Assign(None, target, _) = b[*id].kind {
            b.path(target).for_each(|unread| _ = bounds.remove(&unread));
        }
    }
    let is_unproven = |id: &ExprId| match b[*id].kind {
        // Those that are only about bits have no signed form.
        ExprKind::Builtin(builtin, args) if b[args].iter().chain([id]).any(|it| is_unsigned(b[*it].ty)) => {
            let signed: Vec<_> = b.types_of(&b[args]).into_iter().map(signed).collect();
            let has_form = builtin.exact(&signed, b.types).any(|it| it.result == self::signed(b[*id].ty));
            !has_form || is_unsigned(b[*id].ty) && bounds.get(id).is_some_and(|it| !it.is_within(fitting))
        }
        _ => is_unsigned(b[*id].ty) && bounds.get(id).is_some_and(|it| !it.is_within(fitting)),
    };
    expressions.into_iter().find(is_unproven).map(|id| b[id].span)
}

fn signed(ty: Type) -> Type {
    if is_unsigned(ty) { ty.with_scalar(Scalar::I32) } else { ty }
}

fn make_signed(b: &mut Builder, cx: &mut Lowering) {
    for id in b.find(|e| is_unsigned(e.ty)) {
        let (ExprKind::Binary(op, left, right) | ExprKind::Assign(Some(op), left, right)) = b[id].kind else {
            continue;
        };
        let (op, factor) = match (op, b.fold_integer(right)) {
            (BinaryOp::ShiftLeft, Some(count @ 0..16)) => (BinaryOp::Multiply, 1 << count),
            (BinaryOp::ShiftRight, Some(count @ 0..16)) => (BinaryOp::Divide, 1 << count),
            (BinaryOp::BitAnd, Some(mask @ 0..0x8000)) if mask & (mask + 1) == 0 => {
                (BinaryOp::Remainder, mask + 1)
            }
            _ => continue,
        };
        b.rewrite(right, |b, _| b.number(factor, Scalar::U32));
        let is_assignment = matches!(b[id].kind, ExprKind::Assign(..));
        b[id].kind = if is_assignment {
            ExprKind::Assign(Some(op), left, right)
        } else {
            ExprKind::Binary(op, left, right)
        };
    }
    retype(b, |_, ty| signed(ty));
    for id in b.find(|e| e.ty == Type::INT) {
        // In code that never runs, a literal may be of any size.
        if let ExprKind::Literal(value) = &mut b[id].kind {
            *value = value.wrap(Scalar::I32);
        }
    }
    for uniform in cx.plan.blocks.iter_mut().flat_map(|block| &mut block.uniforms) {
        uniform.ty = signed(Type::Value(uniform.ty)).value().expect("it is still a number");
    }
}

/// `x - y * (x / y)`
fn lower_remainder(b: &mut Builder, id: ExprId) {
    let (ExprKind::Binary(_, left, right) | ExprKind::Assign(_, left, right)) = b[id].kind else { return };
    let (is_assignment, mut steps) = (matches!(b[id].kind, ExprKind::Assign(..)), Vec::new());
    b.span = b[id].span;
    let [x, y] = if is_assignment {
        b.pin(left, &mut steps);
        [left, share_all(b, &[right], &mut steps)[0]]
    } else {
        share_all(b, &[left, right], &mut steps).try_into().expect("two operands stay two")
    };
    let [minuend, dividend, divisor] = [x, x, y].map(|shared| b.copy(shared));
    let quotient = b.binary(dividend, BinaryOp::Divide, divisor);
    let product = b.binary(y, BinaryOp::Multiply, quotient);
    let mut result = b.binary(minuend, BinaryOp::Subtract, product);
    if is_assignment {
        result = b.assign(left, result);
    }
    let new = b.after(steps, result);
    b.replace(id, new);
}
