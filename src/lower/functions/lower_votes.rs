//! Supplies `anyInvocation`, `allInvocations` and `allInvocationsEqual`.
//!
//! The invocations that vote together are the implementation's choice (GLSL 4.60, section 8.18). Here each is alone.

use crate::Feature;
use crate::glsl::Builtin::{AllInvocations, AllInvocationsEqual, AnyInvocation};
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::GroupVote) {
        return Ok(());
    }
    for id in b.find(|it| {
        matches!(it.kind, ExprKind::Builtin(AnyInvocation | AllInvocations | AllInvocationsEqual, _))
    }) {
        let ExprKind::Builtin(builtin, args) = b[id].kind else { continue };
        cx.choose(Feature::GroupVote, b[id].span)?;
        let vote = b[args][0];
        b.rewrite(id, |b, _| match builtin {
            AllInvocationsEqual => {
                let (effects, yes) = (b.has_effects(vote).then_some(vote), b.boolean(true));
                b.after(effects, yes)
            }
            _ => vote,
        });
    }
    Ok(())
}
