//! Clamps each variable index to the bounds of its array, vector or matrix.
//!
//! Outside them, one driver reads a neighbour, another gives zero and a third crashes. The
//! counter of a loop that plainly stays within them is left alone.

use crate::Feature;
use crate::glsl::*;
use crate::lower::analysis::counted_loops::Counted;
use crate::lower::rewrite::retype::named_constant;
use crate::lower::{Lowered, Lowering};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let indices = b.find(|e| matches!(e.kind, ExprKind::Index(_, index) if b.as_integer(index).is_none()));
    clamp_each(b, cx, indices);
    Ok(())
}

/// Clamps the indices of these indexing expressions, if the options ask for that.
pub fn clamp_each(b: &mut Builder, cx: &Lowering, indices: Vec<ExprId>) {
    if indices.is_empty() || !cx.options.clamp_indices {
        return;
    }
    let counters = Counted::all(b);
    for id in indices {
        let ExprKind::Index(base, index) = b[id].kind else { continue };
        let length = i64::from(b.part_count(b[base].ty));
        let is_vertex = matches!(b[base].kind, ExprKind::Variable(array) if b[array].is_per_vertex(b.stage));
        let is_safe = match b[index].kind {
            // A control shader may write its outputs only at exactly this index.
            ExprKind::Variable(variable)
                if is_vertex && b[variable].builtin() == Some(BuiltinVar::InvocationId) =>
            {
                b.stage == crate::Stage::TessControl
            }
            ExprKind::Variable(variable) if cx.guarded_indices.contains(&(b.stage, variable)) => true,
            ExprKind::Variable(variable) => {
                let values = counters.get(&variable).and_then(|counted| counted.values.as_ref());
                values.is_some_and(|values| *values.start() >= 0 && *values.end() < length)
            }
            _ => b.as_integer(index).is_some(),
        };
        // A stage that has grown too large is refused once the pass is over.
        if !is_safe && b.check_growth().is_ok() {
            clamp(b, cx, base, index, length);
        }
    }
}

/// A `length` of 0 is known only at run time.
fn clamp(b: &mut Builder, cx: &Lowering, base: ExprId, index: ExprId, length: i64) {
    let own = b[index].ty.scalar().expect("an index is an integer");
    let scalar = if cx.caps.has(Feature::CommonFunctions) { own } else { Scalar::F32 };
    // The path is evaluated again for its length. Only an array of buffers has an index in it.
    if length == 0 && b.has_effects(base) {
        return;
    }
    b.rewrite(index, |b, mut old| {
        // A `lowp` index would make a `lowp` float, which needn't reach past 2.
        if scalar != own && b.dialect.es() {
            let zero = b.number(0, own);
            let zero = named_constant(b, zero);
            old = b.binary(old, BinaryOp::Add, zero);
        }
        let last = if length > 0 {
            b.number(length - 1, scalar)
        } else {
            let array = b.copy(base);
            let (length, one, zero) = (b.add(ExprKind::Length(array), Type::INT), b.int(1), b.int(0));
            let last = b.binary(length, BinaryOp::Subtract, one);
            let last = b.builtin(Builtin::Max, &[last, zero]);
            b.cast(last, scalar)
        };
        let (value, zero) = (b.cast(old, scalar), b.number(0, scalar));
        let clamped = if scalar == Scalar::U32 {
            b.builtin(Builtin::Min, &[value, last])
        } else {
            b.builtin(Builtin::Clamp, &[value, zero, last])
        };
        b.cast(clamped, own)
    });
}
