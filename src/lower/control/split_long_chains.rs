//! Keeps a long chain such as `a + b + c …` shallow, since browsers refuse an expression 256 deep.
//!
//! The chain is cut into pieces, each of which leaves its result in a temporary for the next. Those
//! steps, like the operands of a long comma, are joined in pairs. Nothing is evaluated in another order.

use crate::caps::Api;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use rustc_hash::FxHashSet;

/// The operators in one piece. An operand may be a chain itself, and statements count towards the depth.
const PIECE: usize = 48;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.version().api != Api::WebGl {
        return Ok(());
    }
    let is_comma = |b: &Builder, id: ExprId| matches!(b[id].kind, ExprKind::Binary(BinaryOp::Comma, ..));
    // The link before `id` in its chain. A browser folds constants as it reads them.
    let previous = |b: &Builder, id: ExprId| match b[id].kind {
        ExprKind::Binary(_, left, _) if matches!(b[left].kind, ExprKind::Binary(..)) => {
            (!b[left].constant && is_comma(b, left) == is_comma(b, id)).then_some(left)
        }
        _ => None,
    };
    let links = b.find(|e| matches!(e.kind, ExprKind::Binary(..)));
    let inner: FxHashSet<ExprId> = links.iter().filter_map(|id| previous(b, *id)).collect();
    for last in links.into_iter().filter(|id| !inner.contains(id)) {
        if std::iter::successors(Some(last), |id| previous(b, *id)).nth(PIECE).is_none() {
            continue;
        }
        let chain = Vec::from_iter(std::iter::successors(Some(last), |id| previous(b, *id)));
        let mut steps = Vec::new();
        if is_comma(b, last) {
            for link in chain.into_iter().rev() {
                let ExprKind::Binary(_, left, right) = b[link].kind else { continue };
                steps.extend(steps.is_empty().then_some(left).into_iter().chain([right]));
            }
        } else {
            for cut in chain.into_iter().step_by(PIECE).skip(1).rev() {
                b.rewrite(cut, |b, piece| b.share(piece, &mut steps));
            }
            steps.push(b.detach(last));
        }
        b.span = b[last].span;
        while steps.len() > 1 {
            steps = steps.chunks(2).map(|pair| b.chain(BinaryOp::Comma, pair.iter().copied())).collect();
        }
        b.replace(last, steps[0]);
    }
    Ok(())
}
