//! Rewrites `?:` between structs or arrays as a choice between two assignments, for GLSL ES.
//!
//! ANGLE, and so WebGL, refuses the operator on either. One between calls that have no value, which only
//! desktop GLSL allows, gets a value.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let is_aggregate = |e: &Expr| {
        matches!((e.kind, e.ty), (ExprKind::Select(..), Type::Struct(_) | Type::Array(_) | Type::Void))
    };
    let mut has_retyped = false;
    for id in b.find(|e| cx.caps.glsl().es && is_aggregate(e)) {
        let ExprKind::Select(condition, accept, reject) = b[id].kind else { continue };
        b.span = b[id].span;
        if b[id].ty == Type::Void {
            let [accept, reject] = [accept, reject].map(|call| {
                let anything = b.boolean(true);
                b.after([call], anything)
            });
            let choice = b.select(condition, accept, reject);
            b.replace(id, choice);
            has_retyped = true;
            continue;
        }
        let new = b.folded(id).unwrap_or_else(|| {
            let result = b.temporary(b[id].ty);
            let [accept, reject] = [accept, reject].map(|value| {
                let (store, anything) = (b.store(result, value), b.boolean(true));
                b.after([store], anything)
            });
            let (choice, result) = (b.select(condition, accept, reject), b.var(result));
            b.after([choice], result)
        });
        b.replace(id, new);
    }
    if has_retyped {
        b.propagate_types();
    }
    Ok(())
}
