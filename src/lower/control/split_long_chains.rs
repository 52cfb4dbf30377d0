//! Keeps a long chain such as `a + b + c …` shallow, since browsers refuse an expression 256 deep.
//!
//! The chain is cut into pieces, each of which leaves its result in a temporary for the next. Those
//! steps, like the operands of a long comma, are joined in pairs. Nothing is evaluated in another order.
//! In a chain of `else if` or of `?:`, each piece says whether the next must be tried.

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
    b.edit_blocks(|b, block| block.iter_mut().for_each(|statement| split_branches(b, statement)));
    split_selections(b);
    split_operators(b);
    Ok(())
}

fn split_branches(b: &mut Builder, statement: &mut Stmt) {
    let Stmt::If(branches, otherwise) = statement else { return };
    if branches.len() <= PIECE {
        return;
    }
    b.span = b[branches[0].0].span;
    let is_open = b.temporary(Type::BOOL);
    let set = |b: &mut Builder, value| {
        let value = b.boolean(value);
        Stmt::Expr(b.store(is_open, value))
    };
    let (mut pieces, mut rest) = (vec![set(b, true)], std::mem::take(branches).into_iter());
    while rest.len() > 0 {
        let piece = rest.by_ref().take(PIECE).collect();
        let none = if rest.len() > 0 { vec![set(b, true)] } else { std::mem::take(otherwise) };
        let body = vec![set(b, false), Stmt::If(piece, none)];
        pieces.push(Stmt::If(vec![(b.var(is_open), body)], Block::new()));
    }
    *statement = Stmt::Block(pieces);
}

/// `c ? x : …` becomes `((c ? (t = x, true) : … false) || (…), t)`.
fn split_selections(b: &mut Builder) {
    let parts = |b: &Builder, id: ExprId| match b[id].kind {
        ExprKind::Select(condition, accept, reject) if !b[id].constant => Some((condition, accept, reject)),
        _ => None,
    };
    let links = b.find(|e| matches!(e.kind, ExprKind::Select(..)));
    let inner: FxHashSet<ExprId> = links.iter().filter_map(|id| Some(parts(b, *id)?.2)).collect();
    for first in links.into_iter().filter(|id| !inner.contains(id)) {
        let chain = Vec::from_iter(std::iter::successors(parts(b, first), |link| parts(b, link.2)));
        if chain.len() <= PIECE {
            continue;
        }
        b.span = b[first].span;
        let result = b.temporary(b[first].ty);
        let choose = |b: &mut Builder, value| {
            let (store, has_chosen) = (b.store(result, value), b.boolean(true));
            b.after([store], has_chosen)
        };
        let mut pieces = Vec::new();
        for piece in chain.chunks(PIECE) {
            let none = b.boolean(false);
            pieces.push(piece.iter().rfold(none, |rest, &(condition, value, _)| {
                let chosen = choose(b, value);
                b.select(condition, chosen, rest)
            }));
        }
        pieces.push(choose(b, chain[chain.len() - 1].2));
        let (tries, result) = (join_in_pairs(b, BinaryOp::LogicalOr, pieces), b.var(result));
        let whole = b.after([tries], result);
        b.replace(first, whole);
    }
}

fn join_in_pairs(b: &mut Builder, op: BinaryOp, mut operands: Vec<ExprId>) -> ExprId {
    while operands.len() > 1 {
        operands = operands.chunks(2).map(|pair| b.chain(op, pair.iter().copied())).collect();
    }
    operands[0]
}

fn split_operators(b: &mut Builder) {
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
        let whole = join_in_pairs(b, BinaryOp::Comma, steps);
        b.replace(last, whole);
    }
}
