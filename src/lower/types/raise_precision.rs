//! Keeps a source's precision where GLSL ES gives a built-in a lower one of its own.
//!
//! An operation has the precision of its operands, so `gl_FragCoord.x * 1000.0` is `mediump` in
//! ES 1.00, and `bitCount(x) * 1000` is `lowp`. Such values pass through a `highp` variable, and
//! such outputs are computed in one.

use crate::Stage;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    use BuiltinVar::*;
    if !cx.caps.glsl().es || (b.stage == Stage::Fragment && !cx.caps.fragment_highp()) {
        return Ok(());
    }
    let is_desktop = !b.dialect.es();
    // ES 3.00 made the coordinate and the point's size `highp`, and let outputs choose.
    let was_higher = cx.is_legacy() && b.dialect.at_least(0, 300);
    let is_lowered = |variable: &Variable| match variable.builtin() {
        Some(FragCoord | PointSize | FragColor | FragData) => was_higher,
        Some(PointCoord | SampleId | SamplePosition) => is_desktop,
        _ => false,
    };
    for id in b.globals_where(is_lowered) {
        if b[id].storage == Storage::In || is_computed_with(b, id) {
            stand_in(b, id);
        }
    }
    for id in
        b.find(|e| is_desktop && matches!(e.kind, ExprKind::Builtin(builtin, _) if has_low_result(builtin)))
    {
        b.rewrite(id, |b, call| {
            let mut steps = Vec::new();
            let result = b.share(call, &mut steps);
            b.after(steps, result)
        });
    }
    Ok(())
}

fn has_low_result(builtin: Builtin) -> bool {
    use Builtin::*;
    matches!(builtin, UnpackHalf2x16 | UnpackUnorm4x8 | UnpackSnorm4x8 | BitCount | FindLsb | FindMsb)
}

/// Whether an output is used other than by being assigned.
fn is_computed_with(b: &Builder, output: VarId) -> bool {
    let stores =
        b.find(|e| matches!(e.kind, ExprKind::Assign(None, target, _) if b.root(target) == Some(output)));
    b.uses(output).len() > stores.len()
}

/// Gives the code a global in the place of `builtin`, which is copied from it or to it.
fn stand_in(b: &mut Builder, builtin: VarId) {
    b.span = b[builtin].span;
    let stem = b.names[b[builtin].name].replace("gl_", "glfit_");
    let global = b.new_global(&stem, b[builtin].ty, Storage::Private);
    b.redirect(builtin, |b, _| b.var(global));
    if b[builtin].storage == Storage::In {
        let value = b.var(builtin);
        let load = b.store(global, value);
        return b.prepend_to_main(vec![Stmt::Expr(load)]);
    }
    let store = |b: &mut Builder, position| {
        let (to, from) = (b.element_or_whole(builtin, position), b.element_or_whole(global, position));
        Stmt::Expr(b.assign(to, from))
    };
    let stores = (0..b.part_count_or_one(builtin)).map(|position| store(b, position)).collect();
    b.append_to_main(stores);
}
