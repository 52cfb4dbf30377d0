//! Removes the operands of `,` and `?:` that WebGL refuses: `void`, and arrays on either side of a comma.
//!
//! A `void` function that is called there returns `true` instead. An array that is dropped goes
//! to a function that ignores it, and `(steps, array)` becomes a call that returns its second argument.

use crate::caps::Api;
use crate::glsl::*;
use crate::lower::rewrite::retype::{operands_of, parameter};
use crate::lower::{Lowered, Lowering};
use rustc_hash::FxHashMap;

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    if cx.caps.version().api != Api::WebGl {
        return Ok(());
    }
    let sequences =
        b.find(|e| matches!(e.kind, ExprKind::Binary(BinaryOp::Comma, ..) | ExprKind::Select(..)));
    for operand in sequences.iter().flat_map(|id| operands_of(b, *id)).collect::<Vec<_>>() {
        if let ExprKind::Call(function, _) = b[operand].kind
            && b[function].result == Type::Void
        {
            let mut body = b[function].body.take().expect("a called function has a body");
            body.push(Stmt::Return(None));
            return_true(b, &mut body);
            (b[function].result, b[function].body) = (Type::BOOL, Some(body));
        }
    }
    b.propagate_types();
    let (mut droppers, mut seconds) = (FxHashMap::default(), FxHashMap::default());
    for id in sequences {
        let ExprKind::Binary(_, mut left, right) = b[id].kind else { continue };
        b.span = b[id].span;
        if b.types.contents(b[left].ty).array {
            let ty = b[left].ty;
            let dropper = *droppers.entry(ty).or_insert_with(|| last_argument(b, [ty, Type::BOOL]));
            let operands = [left, b.boolean(true)];
            left = b.call(dropper, &operands);
            b[id].kind = ExprKind::Binary(BinaryOp::Comma, left, right);
        }
        if b.types.contents(b[right].ty).array {
            let ty = b[right].ty;
            let second = *seconds.entry(ty).or_insert_with(|| last_argument(b, [Type::BOOL, ty]));
            let anything = b.boolean(true);
            let operands = [b.after([left], anything), right];
            let call = b.call(second, &operands);
            b.replace(id, call);
        }
    }
    Ok(())
}

fn return_true(b: &mut Builder, block: &mut Block) {
    for statement in block {
        match statement {
            Stmt::Return(value) => *value = Some(b.boolean(true)),
            _ => statement.for_each_block_mut(|inner| return_true(b, inner)),
        }
    }
}

/// A function that takes these two types and returns its second argument.
fn last_argument(b: &mut Builder, types: [Type; 2]) -> FunctionId {
    let parameters = types.map(|ty| parameter(b, "glfit_operand", ty, Direction::In));
    let body = vec![Stmt::Return(Some(b.var(parameters[1])))];
    b.new_function("glfit_sequence", parameters.into(), types[1], body)
}
