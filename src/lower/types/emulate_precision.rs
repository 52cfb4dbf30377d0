//! Rounds `mediump` and `lowp` floats as a phone does, so that a precision bug shows on a desktop.
//!
//! GLSL ES gives an operation the highest precision among its operands, and where they have none, as
//! literals don't, that of the operation which uses the result. Each value that is read, computed or
//! stored at less than `highp` is passed through a routine that rounds it. A built-in function is
//! rounded once, at its end, and integers keep their 32 bits. This runs before any other pass adds
//! code, which has no precision of its own.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::options::SmallFloats;

const ROUTINES: &str = include_str!("../../../shaders/precision.glsl");

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.options.small_floats == SmallFloats::Native || !b.dialect.es() {
        return Ok(());
    }
    let expressions: Vec<ExprId> = b.bodies().flat_map(|body| b.expressions_in(body)).collect();
    let (parents, mut precisions) = (b.parents(), vec![None; b.size()]);
    for &id in &expressions {
        precisions[id.index()] = own_precision(b, id, &precisions);
    }
    let mut is_place = vec![false; b.size()];
    for &id in expressions.iter().rev() {
        let (kind, precision) = (b[id].kind, precisions[id.index()]);
        b.written_operands(kind).iter().for_each(|target| is_place[target.index()] = true);
        match kind {
            // Of a path, only what is taken in the end is read.
            ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => {
                is_place[base.index()] = b.root(base).is_some()
            }
            ExprKind::Builtin(
                Builtin::InterpolateAtCentroid | Builtin::InterpolateAtSample | Builtin::InterpolateAtOffset,
                args,
            ) => is_place[b[args][0].index()] = true,
            // A texture's coordinates, a function's arguments and a struct's members owe nothing to the result.
            ExprKind::Call(..) => {}
            ExprKind::Construct(_) if b[id].ty.value().is_none() => {}
            ExprKind::Builtin(_, args) if b[args].first().is_some_and(|first| b[*first].ty.is_opaque()) => {}
            _ => b.for_each_operand(kind, |operand| {
                precisions[operand.index()] = precisions[operand.index()].or(precision)
            }),
        }
    }
    for id in expressions {
        let is_in_constant = parents[id.index()].is_none_or(|parent| b[parent].constant) && b[id].constant;
        let precision = precisions[id.index()].filter(|precision| *precision != Precision::High);
        if let Some(precision) = precision
            && b[id].ty.scalar() == Some(Scalar::F32)
            && !is_place[id.index()]
            && !is_in_constant
        {
            reduce(b, cx, id, precision);
        }
    }
    Ok(())
}

/// The precision that `id` has from its declaration or from its operands.
fn own_precision(b: &Builder, id: ExprId, known: &[Option<Precision>]) -> Option<Precision> {
    use BuiltinVar::*;
    use ExprKind::*;
    let declared = |precision: Option<Precision>| {
        b.types.base(b[id].ty).has_precision().then(|| precision.unwrap_or(Precision::High))
    };
    match b[id].kind {
        Variable(variable) => match b[variable].builtin() {
            Some(FragColor | FragData | PointCoord | LastFragData) => Some(Precision::Medium),
            Some(FragCoord | PointSize) if !b.dialect.at_least(0, 300) => Some(Precision::Medium),
            _ => declared(b[variable].qualifiers.precision),
        },
        Member(base, position) => {
            declared(b.types.members(b[base].ty)[position as usize].qualifiers.precision)
        }
        Call(function, _) => declared(b[function].precision),
        Index(base, _) | Swizzle(base, _) | Assign(_, base, _) | Binary(BinaryOp::Comma, _, base) => {
            known[base.index()]
        }
        kind => {
            if let Builtin(builtin, args) = kind
                && let Some(precision) = result_precision(b, builtin, &b[args], known)
            {
                return Some(precision);
            }
            let mut found = Vec::new();
            // A comparison has its operands' precision, but its result passes none on.
            b.for_each_operand(kind, |operand| {
                found.extend(known[operand.index()].filter(|_| b.types.base(b[operand].ty).has_precision()))
            });
            found.into_iter().max()
        }
    }
}

/// The precision of a function's result, where that isn't the highest among its arguments.
fn result_precision(
    b: &Builder,
    builtin: Builtin,
    operands: &[ExprId],
    known: &[Option<Precision>],
) -> Option<Precision> {
    use Builtin::*;
    match builtin {
        UnpackHalf2x16 | UnpackUnorm4x8 | UnpackSnorm4x8 => Some(Precision::Medium),
        TextureSize | ImageSize | IntBitsToFloat | UintBitsToFloat | FloatBitsToInt | FloatBitsToUint
        | UnpackUnorm2x16 | UnpackSnorm2x16 | PackUnorm2x16 | PackSnorm2x16 | PackHalf2x16 | PackUnorm4x8
        | PackSnorm4x8 | Frexp | Ldexp => Some(Precision::High),
        _ => known[operands.first().filter(|first| b[**first].ty.is_opaque())?.index()],
    }
}

fn reduce(b: &mut Builder, cx: &mut Lowering, id: ExprId, precision: Precision) {
    b.rewrite(id, |b, old| match b[old].kind {
        ExprKind::Assign(None, target, value) => {
            let value = round(b, cx, value, precision);
            b.assign(target, value)
        }
        ExprKind::Assign(Some(op), target, value) => update(b, cx, target, (op, value), precision),
        ExprKind::Unary(op, target) if op.writes() => {
            let is_up = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
            let (mut steps, one) = (Vec::new(), b.float(if is_up { 1.0 } else { -1.0 }));
            b.pin(target, &mut steps);
            let before = op.is_postfix().then(|| {
                let value = b.copy(target);
                let value = round(b, cx, value, precision);
                b.share(value, &mut steps)
            });
            steps.push(update(b, cx, target, (BinaryOp::Add, one), precision));
            b.chain(BinaryOp::Comma, steps.into_iter().chain(before))
        }
        _ => round(b, cx, old, precision),
    });
}

/// `target op= value`, with what is read from the target and what is stored in it rounded.
fn update(
    b: &mut Builder,
    cx: &mut Lowering,
    target: ExprId,
    (op, value): (BinaryOp, ExprId),
    precision: Precision,
) -> ExprId {
    let mut steps = Vec::new();
    b.pin(target, &mut steps);
    let value = if b.has_effects(value) { b.share(value, &mut steps) } else { value };
    let before = b.copy(target);
    let before = round(b, cx, before, precision);
    let result = b.binary(before, op, value);
    let result = round(b, cx, result, precision);
    let store = b.assign(target, result);
    b.after(steps, store)
}

fn round(b: &mut Builder, cx: &mut Lowering, value: ExprId, precision: Precision) -> ExprId {
    let ty = b[value].ty;
    let shape = ty.value().expect("only floats are rounded");
    let is_fixed = precision == Precision::Low && cx.options.small_floats == SmallFloats::Least;
    let defines = [
        ("T", &*ty.keyword()),
        ("VECTOR", &*Type::vec(shape.rows).keyword()),
        ("COLUMNS", &*shape.columns.to_string()),
        ("ROUND", if is_fixed { "glfit_fixed" } else { "glfit_half" }),
    ];
    cx.call_routine(b, ROUTINES, "glfit_reduce", &defines, &[value])
}
