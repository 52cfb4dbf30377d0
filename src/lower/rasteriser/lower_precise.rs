//! Makes a `precise` output of a vertex or geometry shader `invariant`, on targets without `precise`.
//!
//! There both say that the same computation gives the same bits in every program. Anywhere else,
//! `precise` promises an order of operations or the treatment of NaN, which nothing else does; it
//! stays, and is refused.

use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::{Feature, Stage};

pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::Precise) {
        return Ok(());
    }
    // The outputs and members that have become invariant. Older versions want their inputs to be too.
    let mut changed = Vec::new();
    for shader in 0..program.shaders.len() {
        let b = &mut program.builder(shader);
        let (stage, before) = (b.stage, std::mem::take(&mut changed));
        forget_unread(b);
        for id in b.globals_where(|variable| variable.is_varying(stage)) {
            let Variable { name, storage, span, .. } = b[id];
            let mut settle = |name: Name, flags: &mut Flags| {
                if storage == Storage::In {
                    flags.remove(Flags::PRECISE);
                    flags.extend(before.contains(&name).then_some(Flags::INVARIANT));
                } else if flags.contains(Flags::PRECISE) && matches!(stage, Stage::Vertex | Stage::Geometry) {
                    cx.choose(Feature::Precise, span)?;
                    *flags = (*flags - Flags::PRECISE) | Flags::INVARIANT;
                    changed.push(name);
                }
                Lowered::Ok(())
            };
            settle(name, &mut b[id].qualifiers.flags)?;
            if let Some(block) = b.types.block(b[id].ty) {
                b.types[block]
                    .members
                    .iter_mut()
                    .try_for_each(|m| settle(m.name, &mut m.qualifiers.flags))?;
            }
        }
    }
    Ok(())
}

/// Linking makes an output that the next stage ignores an ordinary global. No result depends on it.
fn forget_unread(b: &mut Builder) {
    let marked =
        b.globals_where(|v| v.storage == Storage::Private && v.qualifiers.flags.contains(Flags::PRECISE));
    if marked.is_empty() {
        return;
    }
    // For each variable, its uses other than as the target of a whole statement.
    let (parents, mut reads) = (b.parents(), vec![0_i32; b.variable_ids().len()]);
    for id in b.all_expressions() {
        match b[id].kind {
            ExprKind::Variable(variable) => reads[variable.index()] += 1,
            ExprKind::Assign(_, target, _) if parents[id.index()].is_none() => {
                b.root(target).into_iter().for_each(|variable| reads[variable.index()] -= 1);
            }
            _ => {}
        }
    }
    for id in marked.into_iter().filter(|id| reads[id.index()] == 0) {
        b[id].qualifiers.flags -= Flags::PRECISE;
    }
}
