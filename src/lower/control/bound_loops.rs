//! Gives every loop the form that Appendix A of GLSL ES 1.00 asks for, and WebGL 1 enforces.
//!
//! A counter that never moves makes a loop of that form that runs until its `break`, so the
//! result is the same for any number of rounds. Hardware that can only unroll refuses it at link
//! time, as it would the original.

use crate::Feature;
use crate::glsl::*;
use crate::lower::analysis::counted_loops::Counted;
use crate::lower::{Lowered, Lowering};

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.has(Feature::GeneralLoops) {
        return Ok(());
    }
    let mut first = None;
    b.edit_blocks(|b, block| {
        for statement in block {
            if let Stmt::Loop(repeat) = statement
                && Counted::of(b, repeat).is_none()
            {
                b.span = repeat.condition.map_or(b.shader.span, |condition| b[condition].span);
                first = first.or(Some(b.span));
                *statement = Stmt::Block(lower(b, std::mem::take(repeat)));
            }
        }
    });
    first.map_or(Ok(()), |span| cx.choose(Feature::GeneralLoops, span).map(drop))
}

fn lower(b: &mut Builder, Loop { init: mut outer, condition, step, body, body_first }: Loop) -> Block {
    let mut test = condition
        .map(|condition| Stmt::If(vec![(b.unary(UnaryOp::Not, condition), vec![Stmt::Break])], Block::new()));
    // What follows the body goes to the start of the next round, where `continue` reaches it too.
    let between: Block = step.map(Stmt::Expr).into_iter().chain(test.take_if(|_| body_first)).collect();
    let mut round = Block::new();
    if !between.is_empty() {
        let again = b.new_local("glfit_again", Type::BOOL);
        outer.push(Stmt::Declare(again, Some(b.boolean(false))));
        round.push(Stmt::If(vec![(b.var(again), between)], Block::new()));
        let yes = b.boolean(true);
        round.push(Stmt::Expr(b.store(again, yes)));
    }
    round.extend(test.into_iter().chain(body));
    let mut still = None;
    let mut endless = b.count_to(1, |b, counter| {
        let (target, zero) = (b.var(counter), b.int(0));
        still = Some(b.add(ExprKind::Assign(Some(BinaryOp::Add), target, zero), Type::INT));
        round
    });
    if let Stmt::Loop(repeat) = &mut endless {
        repeat.step = still;
    }
    outer.push(endless);
    outer
}
