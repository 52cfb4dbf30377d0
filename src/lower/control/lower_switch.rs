//! Turns `switch` into a loop that runs once, so that `break` keeps its meaning.
//!
//! Each case's statements run if its label matches or if control falls in from the case above.
//! A `continue` leaves the loop with a flag set, and is repeated after it.

use crate::Feature;
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::Switch) {
        return Ok(());
    }
    let mut first = None;
    b.edit_blocks(|b, block| {
        for statement in block {
            if let Stmt::Switch(selector, cases) = statement {
                b.span = b[*selector].span;
                first = first.or(Some(b.span));
                *statement = Stmt::Block(lower(b, *selector, std::mem::take(cases)));
            }
        }
    });
    first.map_or(Ok(()), |span| cx.choose(Feature::Switch, span).map(drop))
}

fn lower(b: &mut Builder, selector: ExprId, cases: Vec<Case>) -> Block {
    let scalar = b[selector].ty.scalar().expect("a selector is an integer");
    let value = b.new_local("glfit_selector", b[selector].ty);
    let (running, continuing) =
        (b.new_local("glfit_running", Type::BOOL), b.new_local("glfit_continuing", Type::BOOL));
    let mut outer =
        vec![Stmt::Declare(value, Some(selector)), Stmt::Declare(running, Some(b.boolean(false)))];
    let labels: Vec<i64> = cases.iter().filter_map(|case| case.label).collect();
    let compare = |b: &mut Builder, op, label| {
        let (value, label) = (b.var(value), b.number(label, scalar));
        b.binary(value, op, label)
    };
    let (mut inner, mut continues) = (Block::new(), false);
    for Case { label, body } in cases {
        let matches = match label {
            Some(label) => compare(b, BinaryOp::Equal, label),
            None if labels.is_empty() => b.boolean(true),
            None => {
                let misses: Vec<_> =
                    labels.iter().map(|label| compare(b, BinaryOp::NotEqual, *label)).collect();
                b.chain(BinaryOp::LogicalAnd, misses)
            }
        };
        let fell_in = b.var(running);
        let runs = b.binary(fell_in, BinaryOp::LogicalOr, matches);
        inner.push(Stmt::Expr(b.store(running, runs)));
        let mut statements = Block::new();
        for statement in body {
            // Later cases see what a case declares.
            match statement {
                Stmt::Declare(id, _) if b[id].storage == Storage::Const => outer.push(statement),
                Stmt::Declare(id, init) => {
                    outer.push(Stmt::Declare(id, None));
                    statements.extend(init.map(|init| Stmt::Expr(b.store(id, init))));
                }
                _ => statements.push(statement),
            }
        }
        continues |= replace_continues(b, &mut statements, continuing);
        if !statements.is_empty() {
            inner.push(Stmt::If(vec![(b.var(running), statements)], Block::new()));
        }
    }
    outer.extend(continues.then(|| Stmt::Declare(continuing, Some(b.boolean(false)))));
    outer.push(b.count_to(1, |_, _| inner));
    outer.extend(continues.then(|| Stmt::If(vec![(b.var(continuing), vec![Stmt::Continue])], Block::new())));
    outer
}

/// Returns whether `block` had a `continue` of the loop around the switch.
fn replace_continues(b: &mut Builder, block: &mut Block, flag: VarId) -> bool {
    let mut found = false;
    for statement in block {
        match statement {
            Stmt::Continue => {
                let set = b.boolean(true);
                *statement = Stmt::Block(vec![Stmt::Expr(b.store(flag, set)), Stmt::Break]);
                found = true;
            }
            Stmt::Loop(_) => {}
            _ => statement.for_each_block_mut(|inner| found |= replace_continues(b, inner, flag)),
        }
    }
    found
}
